#pragma once

// The syntaxes that lens files come in, so that each format's reader sees only keys and values.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "plumbline/camera/json_field.h"

namespace plumbline {

// From JSON, YAML, XML or mrcal's Python literal. Throws Error.
Json ParseTree(std::string_view text, const std::filesystem::path& file);

// Split at spaces and commas, without `#` comments and empty lines. Throws Error if too many.
using Words = std::vector<std::string_view>;
std::vector<Words> WordsByLine(std::string_view text, const std::filesystem::path& file);

// A finite number or a truth value if that is what the word spells, or else the word.
Json ValueOfWord(std::string_view word);

}  // namespace plumbline
