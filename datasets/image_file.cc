#include "plumbline/datasets/image_file.h"

#include <fstream>

#include <OpenImageIO/imageio.h>
#include <fmt/core.h>

#include "plumbline/camera/error.h"
#include "plumbline/datasets/jpeg.h"
#include "plumbline/datasets/staged_file.h"

namespace plumbline {
namespace {

OIIO::TypeDesc OiioType(SampleType type) {
  return std::array{OIIO::TypeUInt8, OIIO::TypeUInt16, OIIO::TypeFloat}.at(static_cast<int>(type));
}

Image ReadOtherLuma(const std::filesystem::path& file) {
  const auto input = OIIO::ImageInput::open(file.string());
  if (!input) throw Error(file, "not a readable image (" + OIIO::geterror() + ")");
  const OIIO::ImageSpec& spec = input->spec();
  const SampleType type = spec.format.is_floating_point() ? SampleType::kFloat
                          : spec.format.size() == 1       ? SampleType::kUint8
                                                          : SampleType::kUint16;
  Image image = AllocateImage({spec.width, spec.height}, 1, type);
  const int green = spec.nchannels >= 3 ? 1 : 0;
  if (!input->read_image(0, 0, green, green + 1, OiioType(type), image.data)) {
    throw Error(file, "damaged or cut short (" + input->geterror() + ")");
  }
  return image;
}

}  // namespace

Luma ReadLuma(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::error_code error;
  const auto size = std::filesystem::file_size(file, error);
  if (error || size == 0) throw Error(file, "empty or unreadable; copy it again");
  std::string bytes(size, '\0');
  stream.read(bytes.data(), std::ssize(bytes));
  Luma luma{.pixels = IsJpeg(bytes) ? DecodeJpegLuma(bytes, file) : ReadOtherLuma(file)};
  luma.frame_size = luma.pixels.size;
  return luma;
}

void WriteImage(const std::filesystem::path& file, ConstImageView image) {
  StagedFile staged(file);
  const auto output = OIIO::ImageOutput::create(file.string());
  if (!output) throw Error(file, OIIO::geterror());
  const OIIO::TypeDesc type = OiioType(image.type);
  if (!output->open(staged.path().string(),
                    OIIO::ImageSpec(image.size.width, image.size.height, image.channels, type)) ||
      !output->write_image(type, image.data, OIIO::AutoStride, image.row_bytes) ||
      !output->close()) {
    throw Error(file, "cannot be written (" + output->geterror() + ")");
  }
  staged.Commit();
}

}  // namespace plumbline
