#include "plumbline/datasets/stills/pnm.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <span>

#include <fmt/core.h>

namespace plumbline {
namespace {

// 0 if there is none.
int TakeHeaderNumber(std::string_view& bytes) {
  const auto skip_to = [&](size_t position) {
    bytes.remove_prefix(std::min(position, bytes.size()));
  };
  while (skip_to(bytes.find_first_not_of(" \t\r\n")), bytes.starts_with('#')) {
    skip_to(bytes.find_first_of("\r\n"));
  }
  int number = 0;
  skip_to(std::from_chars(bytes.data(), bytes.data() + bytes.size(), number).ptr - bytes.data());
  return number;
}

uint32_t Restretched(uint32_t sample, uint32_t old_white, uint32_t new_white) {
  return (std::min(sample, old_white) * new_white + old_white / 2) / old_white;
}

size_t SampleCount(ImageView pixels, int rows) {
  return static_cast<size_t>(pixels.size.width) * pixels.channels * rows;
}

}  // namespace

Still DecodePnm(std::string_view bytes, const std::filesystem::path& file) {
  const int channels = bytes.starts_with("P5") ? 1 : 3;
  bytes.remove_prefix(2);
  const ImageSize size{TakeHeaderNumber(bytes), TakeHeaderNumber(bytes)};
  const int white = TakeHeaderNumber(bytes);
  CheckImageSize(size, file);
  const SampleType type = white > 255 ? SampleType::kUint16 : SampleType::kUint8;
  if (white < 1 || white > 65535 ||
      std::ssize(bytes) <= size.area() * channels * BytesPerSample(type)) {
    throw Error(file, "not a readable PGM or PPM; check that it is complete");
  }
  const auto* from = reinterpret_cast<const uint8_t*>(bytes.data()) + 1;  // After one space.
  const Image image = AllocateImage(size, channels, type);
  const size_t count = SampleCount(image, size.height);
  if (white == 255) {
    std::copy_n(from, count, image.Row<uint8_t>(0));
  } else if (type == SampleType::kUint8) {
    for (uint8_t& sample : std::span(image.Row<uint8_t>(0), count))
      sample = Restretched(*from++, white, 255);
  } else {
    for (uint16_t& sample : std::span(image.Row<uint16_t>(0), count)) {
      sample = Restretched(from[0] << 8 | from[1], white, 65535);
      from += 2;
    }
  }
  return {.picture = {size, {{image}}, {image.owner}}, .pnm_white = white};
}

std::string EncodePnm(const Still& still) {
  const ImageView pixels = still.picture.planes.front().pixels;
  const bool deep = pixels.type == SampleType::kUint16;
  const int white = deep ? still.pnm_white : 255;
  std::string bytes = fmt::format("P{}\n{} {}\n{}\n", pixels.channels == 1 ? 5 : 6,
                                  pixels.size.width, pixels.size.height, white);
  for (int y = 0; y < pixels.size.height; ++y) {
    if (!deep) {
      bytes.append(pixels.Row<char>(y), SampleCount(pixels, 1));
      continue;
    }
    for (const uint16_t sample : std::span(pixels.Row<uint16_t>(y), SampleCount(pixels, 1))) {
      const uint32_t value = Restretched(sample, 65535, white);
      bytes += static_cast<char>(value >> 8);
      bytes += static_cast<char>(value);
    }
  }
  return bytes;
}

}  // namespace plumbline
