#pragma once

// PNG through libspng. OpenImageIO lets libpng print, and takes longer to load than to read one.

#include <filesystem>
#include <string>
#include <string_view>

#include "plumbline/datasets/stills/still.h"

namespace plumbline {

inline bool IsPng(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

// Without its EXIF and XMP. `file` is only a name for errors.
Still DecodePng(std::string_view bytes, const std::filesystem::path& file);
std::string EncodePng(const Still& still, const std::filesystem::path& file);

}  // namespace plumbline
