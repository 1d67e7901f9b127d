#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "plumbline/camera/image.h"

namespace plumbline {

inline constexpr int kMaxTextureSide = 16384;

// A whole file of up to 1 GiB. `kind` is what it should have been, such as "texture".
std::string ReadAsset(const std::filesystem::path& file, std::string_view kind);

// 8-bit RGBA from a PNG or a JPEG. Throws an Error that begins with `name`.
Image DecodeTexture(std::string_view bytes, const std::filesystem::path& name);

}  // namespace plumbline
