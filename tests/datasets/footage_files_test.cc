#include "plumbline/datasets/footage_files.h"

#include <algorithm>
#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "plumbline/camera/error.h"
#include "plumbline/support/files.h"

namespace plumbline {
namespace {

std::vector<std::string> NamesIn(const std::filesystem::path& input) {
  std::vector<std::string> names;
  for (const auto& file : FootageFiles({&input, 1})) names.push_back(file.filename().string());
  return names;
}

TEST(FootageFiles, AFolderIsItsImagesInNaturalOrder) {
  const ScratchFolder folder;
  for (const char* name : {"img_10.JPG", "IMG_9.jpg", "img_011.png", "Thumbs.db", "._IMG_9.jpg",
                           "camera.yml", "IMG_9.MOV"}) {
    folder.Write(name, "x");
  }
  std::filesystem::create_directory(folder / "nested.jpg");
  EXPECT_THAT(NamesIn(folder.path()),
              testing::ElementsAre("IMG_9.jpg", "img_10.JPG", "img_011.png"));
}

TEST(FootageFiles, NumbersOfAnyLengthSortByValue) {
  const ScratchFolder folder;
  std::mt19937_64 random(1);
  std::vector<uint64_t> numbers(60);
  for (uint64_t& number : numbers) number = random() >> (random() % 56);
  std::ranges::sort(numbers);
  std::vector<std::string> expected;
  expected.reserve(numbers.size());
  for (const uint64_t number : numbers) {
    expected.push_back(fmt::format("f{:0{}}.png", number, 1 + random() % 22));
    folder.Write(expected.back(), "x");
  }
  EXPECT_EQ(NamesIn(folder.path()), expected);
}

TEST(FootageFiles, AFolderWithoutImagesIsItsVideosOrAnError) {
  const ScratchFolder folder;
  folder.Write("notes.txt", "x");
  EXPECT_THROW(NamesIn(folder.path()), Error);
  folder.Write("clip.MP4", "x");
  EXPECT_THAT(NamesIn(folder.path()), testing::ElementsAre("clip.MP4"));
}

TEST(SequencePattern, NamesAndRecognisesItsFrames) {
  for (const char* name : {"shots/plate.####.exr", "shots/plate.%04d.exr"}) {
    const SequencePattern pattern = *SequencePattern::Parse(name);
    EXPECT_EQ(pattern.File(7), "shots/plate.0007.exr");
    for (const int number : {0, 7, 1001, 123456})
      EXPECT_EQ(pattern.FrameNumber(pattern.File(number)), number);
    for (const char* other :
         {"plate.007.exr", "plate.0007.dpx", "plate.0007b.exr", "plate..exr", "p"}) {
      EXPECT_EQ(pattern.FrameNumber(other), std::nullopt) << other;
    }
  }
  for (const char* name :
       {"take #2.jpg", "my%20dog.jpg", "100%.png", "clip.####.mp4", "a#/b.png"}) {
    EXPECT_FALSE(SequencePattern::Parse(name)) << name;
  }
}

}  // namespace
}  // namespace plumbline
