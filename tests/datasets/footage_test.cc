#include "plumbline/datasets/footage.h"

#include <cstdlib>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "plumbline/camera/error.h"
#include "plumbline/support/files.h"

namespace plumbline {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

class Footage : public testing::Test {
 protected:
  void Shell(const std::string& command) const {
    const std::string in_folder = fmt::format("cd \"{}\" && {}", folder.path().string(), command);
    ASSERT_EQ(std::system(in_folder.c_str()), 0) << command;  // NOLINT(concurrency-mt-unsafe)
  }

  // At 25 a second. Luma is 100 in even rows and 200 in odd ones.
  void Film(int frames, std::string_view filters, std::string_view output) const {
    Shell(
        fmt::format("ffmpeg -nostdin -v error -f lavfi -i "
                    "\"color=s=64x48,format=yuv420p,geq=lum=100+100*mod(Y\\,2):cb=128:cr=128\" -vf "
                    "\"{}\" -frames {} {}",
                    filters, frames, output));
  }

  std::vector<Frame> Read(std::initializer_list<std::string_view> names,
                          const FootageOptions& options = {}) const {
    std::vector<std::filesystem::path> inputs;
    for (const std::string_view name : names) inputs.push_back(folder / name);
    const auto source = OpenFootage(inputs, options);
    source->Next();
    source->Rewind();
    std::vector<Frame> frames;
    while (auto frame = source->Next()) frames.push_back(*frame);
    return frames;
  }

  ScratchFolder folder;
};

auto At(double time_s) { return Field(&Frame::time_s, Optional(DoubleNear(time_s, 1e-6))); }
auto Untimed() { return Field(&Frame::time_s, std::nullopt); }

TEST_F(Footage, VideoHasItsOwnUnevenTimes) {
  Film(4, "settb=1/1000,setpts=N*N*10", "-fps_mode passthrough -enc_time_base 1/1000 uneven.mp4");
  std::filesystem::rename(folder / "uneven.mp4", folder / "misnamed.avi");
  EXPECT_THAT(Read({"misnamed.avi"}), ElementsAre(At(0), At(0.01), At(0.04), At(0.09)));
  EXPECT_THAT(Read({"misnamed.avi"}, {.fps = 10}), ElementsAre(At(0), At(0.1), At(0.2), At(0.3)));
}

TEST_F(Footage, InventedTimingIsNoTiming) {
  const auto times = folder.Write("pts.txt", "# timecode format v2\n0.000\n33.300\n70.000\n");
  for (const char* name : {"bare.h264", "bare.mjpeg", "bare.m2v"}) {
    SCOPED_TRACE(name);
    Film(3, "null", name);
    EXPECT_THAT(Read({name}), ElementsAre(Untimed(), Untimed(), Untimed()));
    EXPECT_THAT(Read({name}), Each(Field(&Frame::clip, 0)));
    EXPECT_THAT(Read({name}, {.timestamps = times}), ElementsAre(At(0), At(0.0333), At(0.07)));
  }
}

TEST_F(Footage, TimesMustMatchFramesOneForOne) {
  Film(3, "null", "bare.h264");
  for (const char* text : {"s\n0\n1\n", "s\n0\n1\n2\n3\n"}) {
    EXPECT_THAT([&] { Read({"bare.h264"}, {.timestamps = folder.Write("times.txt", text)}); },
                ThrowsMessage<Error>(HasSubstr("give one for each")));
  }
}

TEST_F(Footage, InterlacedVideoComesFieldByField) {
  Film(2, "setfield=bff", "fields.y4m");
  const std::vector<Frame> fields = Read({"fields.y4m"});
  ASSERT_THAT(fields, ElementsAre(At(0), At(0.02), At(0.04), At(0.06)));
  for (int field = 0; field < 4; ++field) {
    const int parity = 1 - field % 2;
    const Luma luma = fields[field].read_luma();
    EXPECT_EQ(fields[field].index, field / 2);
    EXPECT_EQ(luma.frame_size, (ImageSize{64, 48}));
    EXPECT_EQ(luma.pixels.size, (ImageSize{64, 24}));
    EXPECT_EQ(luma.grid, (SampleGrid{1, 2, 0, 1.0 * parity}));
    EXPECT_EQ(luma.pixels.Row<uint8_t>(23)[63], 100 + 100 * parity);
  }
}

TEST_F(Footage, LumaKeepsItsDepthInEveryLayout) {
  Film(1, "format=yuv420p10le", "-c:v ffv1 deep.mkv");
  Film(1, "format=uyvy422", "-c:v rawvideo packed.nut");
  Film(1, "format=rgb24", "-c:v rawvideo rgb.nut");
  const std::vector<Frame> frames = Read({"deep.mkv", "packed.nut", "rgb.nut"});
  EXPECT_EQ(frames[0].read_luma().pixels.Row<uint16_t>(1)[0], 800);
  EXPECT_NEAR(frames[1].read_luma().pixels.Row<uint8_t>(1)[0], (200 - 16) * 255.0 / 219, 2);
  EXPECT_NEAR(frames[2].read_luma().pixels.Row<uint8_t>(1)[0], (200 - 16) * 255.0 / 219, 2);
}

TEST_F(Footage, RotationIsReportedAndNotApplied) {
  Film(1, "null", "plain.mp4");
  Shell("ffmpeg -nostdin -v error -i plain.mp4 -c copy -metadata:s:v rotate=270 turned.mp4");
  Film(1, "null", "turned.jpg");
  Shell(
      "exiftool -q -n -Orientation=6 -Make=Acme -Model=One -FocalLength=4.5 -LensModel=Wide "
      "turned.jpg");
  for (const Frame& frame : Read({"turned.mp4", "turned.jpg"})) {
    EXPECT_EQ(frame.read_luma().exif_orientation, 6);  // ffmpeg counts anticlockwise.
    EXPECT_EQ(frame.read_luma().pixels.size, (ImageSize{64, 48}));
  }
  EXPECT_EQ(Read({"turned.jpg"})[0].read_luma().optics, (OpticsTag{"Acme One", "Wide", 4.5}));
}

TEST_F(Footage, ImagesAreAClipOnlyOnceTheyAreTimed) {
  Film(4, "null", "f.%02d.png");
  Film(2, "null", "clip.mp4");
  std::filesystem::remove(folder / "f.03.png");
  const std::vector<Frame> mixed = Read({"clip.mp4", "f.##.png", "clip.mp4"});
  ASSERT_THAT(mixed,
              ElementsAre(At(0), At(0.04), Untimed(), Untimed(), Untimed(), At(0), At(0.04)));
  EXPECT_EQ(mixed[3].clip, std::nullopt);
  EXPECT_EQ(mixed[6].clip, 1);
  EXPECT_EQ(mixed[6].index, 6);
  EXPECT_THAT(Read({"f.##.png"}, {.fps = 10}), ElementsAre(At(0), At(0.1), At(0.3)));
  const auto table = folder.Write(
      "data.csv", "#timestamp [ms],filename\n10,f.01.png\n30,f.02.png\n55,f.03.png\n70,f.04.png\n");
  EXPECT_THAT(Read({"f.##.png"}, {.timestamps = table}), ElementsAre(At(0), At(0.02), At(0.06)));
}

TEST_F(Footage, OneBadImageFailsAlone) {
  Film(1, "null", "good.jpg");
  folder.Write("bad.jpg", "\xFF\xD8\xFF\xE0");
  const std::vector<Frame> frames = Read({"bad.jpg", "good.jpg"});
  EXPECT_THAT(frames[0].read_luma, ThrowsMessage<Error>(HasSubstr("bad.jpg")));
  EXPECT_NO_THROW(frames[1].read_luma());
}

TEST(ReferenceFootage, HasAsManyFramesAsExpected) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const auto* name : {"real/bouguet", "real/videos/sukosmos.mp4", "real/videos/y0ngjun.avi",
                           "real/thermal-vims-5003"}) {
    const auto source = OpenFootage(std::array{SharedPath("data") / name});
    const auto expected = source->ExpectedFrames();
    int frames = 0;
    while (const auto frame = source->Next()) {
      EXPECT_EQ(frame->index, frames++);
      EXPECT_EQ(frame->read_luma().pixels.channels, 1);
    }
    EXPECT_EQ(frames, expected) << name;
  }
}

}  // namespace
}  // namespace plumbline
