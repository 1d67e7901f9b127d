#include "plumbline/render/asset.h"

#include <fstream>

#include <fmt/core.h>
#include <stb_image.h>

#include "plumbline/camera/error.h"

namespace plumbline {
namespace {

constexpr int kMaxTextureSide = 16384;

}  // namespace

std::string ReadAsset(const std::filesystem::path& file, std::string_view kind) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(file, error);
  if (!error && size > 1U << 30)
    throw Error(file, fmt::format("is over 1 GiB; use a smaller {}", kind));
  std::string bytes(error ? 0 : size, '\0');
  if (!error && !std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    error = std::make_error_code(std::errc::permission_denied);
  }
  if (error) {
    throw Error(file,
                fmt::format("this {} cannot be read ({}); check the path", kind, error.message()));
  }
  return bytes;
}

std::optional<ImageSize> TextureSize(std::string_view bytes) {
  ImageSize size;
  // The formats that glTF allows. The library's other decoders are less well tried.
  const bool is_known = (bytes.starts_with("\x89PNG") || bytes.starts_with("\xFF\xD8")) &&
                        stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                                              static_cast<int>(bytes.size()), &size.width,
                                              &size.height, nullptr) != 0;
  if (!is_known || std::max(size.width, size.height) > kMaxTextureSide) return std::nullopt;
  return size;
}

Image DecodeTexture(std::string_view bytes, const std::filesystem::path& name) {
  if (!TextureSize(bytes)) {
    throw Error(
        name,
        fmt::format("this texture is no PNG or JPEG of up to {} pixels a side; save it as one",
                    kMaxTextureSide));
  }
  ImageSize size;
  stbi_uc* const pixels =
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(bytes.size()), &size.width, &size.height, nullptr, 4);
  if (pixels == nullptr) {
    throw Error(name, "this texture is damaged, or too large for the memory; save it again");
  }
  return {{reinterpret_cast<std::byte*>(pixels), size, 4, SampleType::kUint8,
           std::ptrdiff_t{4} * size.width},
          std::shared_ptr<void>(pixels, stbi_image_free)};
}

}  // namespace plumbline
