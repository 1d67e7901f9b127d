#pragma once

// JPEG through libjpeg itself, which can skip colour conversion. Private to datasets/.

#include <filesystem>
#include <string_view>

#include "plumbline/camera/image.h"

namespace plumbline {

inline bool IsJpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8\xFF"); }

// `file` names the bytes in errors.
Image DecodeJpegLuma(std::string_view bytes, const std::filesystem::path& file);

}  // namespace plumbline
