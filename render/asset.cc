#include "plumbline/render/asset.h"

#include <fstream>

#include <fmt/core.h>
#include <stb_image.h>

#include "plumbline/camera/error.h"

namespace plumbline {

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

Image DecodeTexture(std::string_view bytes, const std::filesystem::path& name) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(bytes.size());
  ImageSize size;
  // The formats that glTF allows. The library's other decoders are less well tried.
  const bool is_known =
      (bytes.starts_with("\x89PNG") || bytes.starts_with("\xFF\xD8")) &&
      stbi_info_from_memory(data, length, &size.width, &size.height, nullptr) != 0;
  if (is_known && std::max(size.width, size.height) > kMaxTextureSide) {
    throw Error(name,
                fmt::format("this texture is over {} pixels a side; shrink it", kMaxTextureSide));
  }
  stbi_uc* const pixels =
      is_known ? stbi_load_from_memory(data, length, &size.width, &size.height, nullptr, 4)
               : nullptr;
  if (pixels == nullptr)
    throw Error(name, "this texture is no readable PNG or JPEG; save it as one");
  return {{reinterpret_cast<std::byte*>(pixels), size, 4, SampleType::kUint8,
           std::ptrdiff_t{4} * size.width},
          std::shared_ptr<void>(pixels, stbi_image_free)};
}

}  // namespace plumbline
