#pragma once

// HEIC and AVIF through libheif. OpenImageIO 2.4 would turn the pixels, and cut them to 8 bits.

#include <filesystem>
#include <string_view>

#include "plumbline/datasets/stills/still.h"

namespace plumbline {

// From a file's first 12 bytes.
bool IsHeif(std::string_view start);

// `file` names the bytes in errors.
Still DecodeHeif(std::string_view bytes, const std::filesystem::path& file);

}  // namespace plumbline
