#include "plumbline/datasets/image_file.h"

#include <cstring>
#include <random>
#include <span>

#include <gmock/gmock.h>

#include "plumbline/camera/error.h"
#include "plumbline/support/files.h"

namespace plumbline {
namespace {

// Part of a wider image, so that its rows are not packed.
Image Noise(std::mt19937& random, int channels, SampleType type) {
  const ImageSize size{static_cast<int>(1 + random() % 70), static_cast<int>(1 + random() % 40)};
  Image image = AllocateImage({size.width + 3, size.height}, channels, type);
  for (std::byte& byte : std::span(image.data, image.row_bytes * size.height)) {
    byte = static_cast<std::byte>(random() % (type == SampleType::kFloat ? 64 : 256));
  }
  image.size = size;
  return image;
}

TEST(ImageFile, LosslessFormatsGiveBackEveryBit) {
  const ScratchFolder folder;
  std::mt19937 random(1);
  for (const auto& [name, deepest, has_alpha] : {std::tuple("a.png", SampleType::kUint16, true),
                                                 std::tuple("a.tif", SampleType::kFloat, true),
                                                 std::tuple("a.pnm", SampleType::kUint16, false),
                                                 std::tuple("a.dpx", SampleType::kUint16, false),
                                                 std::tuple("a.bmp", SampleType::kUint8, false)}) {
    for (int trial = 0; trial < 24; ++trial) {
      const int channels = has_alpha ? 1 + trial % 4 : 1 + trial % 2 * 2;
      const Image image =
          Noise(random, channels, std::min(static_cast<SampleType>(trial % 3), deepest));
      SCOPED_TRACE(testing::Message() << name << " " << trial);
      WriteImage(folder / name, image);
      const Image back = ReadImage(folder / name);
      ASSERT_EQ(std::tie(back.size, back.channels, back.type),
                std::tie(image.size, image.channels, image.type));
      for (int y = 0; y < image.size.height; ++y) {
        ASSERT_EQ(std::memcmp(back.Row<char>(y), image.Row<char>(y),
                              size_t{1} * image.size.width * image.pixel_bytes()),
                  0);
      }
    }
  }
}

TEST(ImageFile, APhotoHasTheSameLumaAsJpegAndAsPng) {
  const ScratchFolder folder;
  std::mt19937 random(2);
  const Image image = Noise(random, 3, SampleType::kUint8);
  WriteImage(folder / "a.png", image);
  const Image png = ReadLuma(folder / "a.png").pixels;
  const Image jpeg = ReadLuma(folder.Write("a.jpg", EncodeJpeg(image, 100))).pixels;
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x)
      ASSERT_NEAR(png.Row<uint8_t>(y)[x], jpeg.Row<uint8_t>(y)[x], 2);
  }
}

TEST(ImageFile, AHugeSizeInAHeaderIsRefusedBeforeAnyMemoryIsTaken) {
  const ScratchFolder folder;
  EXPECT_THAT([&] { ReadLuma(folder.Write("a.pgm", "P5\n# big\n100000 100000\n255\n")); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("500 million")));
}

TEST(ImageFile, AnUnknownFormatLeavesNoFile) {
  const ScratchFolder folder;
  std::mt19937 random(3);
  EXPECT_THROW(WriteImage(folder / "a.heic", Noise(random, 1, SampleType::kUint8)), Error);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace plumbline
