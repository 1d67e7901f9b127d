#pragma once

// JPEG through libjpeg itself, which can skip chroma upsampling and colour conversion.

#include <filesystem>
#include <string>
#include <string_view>

#include "plumbline/datasets/stills/still.h"

namespace plumbline {

inline bool IsJpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8\xFF"); }

// Pixels, aspect and ICC profile, without the other tags. `file` is only a name for errors.
Still DecodeJpeg(std::string_view bytes, const std::filesystem::path& file, JpegLayout layout);
// YCbCr planes must come from Picture::AddPlane, and their padding is overwritten.
std::string EncodeJpeg(const Still& still, const std::filesystem::path& file, int quality);

}  // namespace plumbline
