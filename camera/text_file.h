#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace plumbline {

// A whole UTF-8 file, less its byte-order mark. Throws Error if it is unreadable, empty, binary or
// larger than `max_mib`. `kind` is what it should have been, such as "a lens profile".
std::string ReadTextFile(const std::filesystem::path& file, std::string_view kind, size_t max_mib);

std::string Lowercase(std::string text);

}  // namespace plumbline
