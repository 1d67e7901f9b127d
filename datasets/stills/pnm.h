#pragma once

// Binary PGM and PPM. OpenImageIO 2.4 misreads and garbles those of 16 bits.

#include <filesystem>
#include <string>
#include <string_view>

#include "plumbline/datasets/stills/still.h"

namespace plumbline {

inline bool IsBinaryPnm(std::string_view bytes) {
  return bytes.starts_with("P5") || bytes.starts_with("P6");
}

// `file` is only a name for errors.
Still DecodePnm(std::string_view bytes, const std::filesystem::path& file);
std::string EncodePnm(const Still& still);

}  // namespace plumbline
