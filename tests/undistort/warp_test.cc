// What the library promises its callers, beyond the pixels.

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>
#include <thread>

#include <gmock/gmock.h>

#include "back_ends.h"
#include "plumbline/camera/error.h"
#include "plumbline/undistort/race.h"

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace {
std::atomic<int64_t> allocations = 0;
}  // namespace

[[gnu::noinline]] void* operator new(size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/) noexcept {
  std::free(memory);
}

namespace plumbline {
namespace {

TEST(Warp, AllocatesNothingForAFrame) {
  const Warp warp(TestCamera("folding", {320, 240}), {.direction = Direction::kDistort});
  const Image source = Noise({320, 240}, 3, SampleType::kUint8, 255);
  const Image output = AllocateImage({320, 240}, 3, SampleType::kUint8);
  warp.Apply(source, output);  // Starts the threads.
  const int64_t before = allocations;
  for (int frame = 0; frame < 10; ++frame) warp.Apply(source, output);
  EXPECT_EQ(allocations, before);
}

TEST_P(EveryBackEnd, ServesSeveralThreadsAtOnce) {
  const Profile profile = TestCamera("barrel", {320, 240});
  const Warp warp = MakeWarp(profile, {});
  const Warp alone = MakeWarp(profile, {.multithreaded = false});
  std::array<std::jthread, 4> threads;
  for (int i = 0; i < 4; ++i) {
    threads[i] = std::jthread([&, i] {
      const int step = 1 + i % 2;
      const ImageSize size{320 / step, 240 / step};
      const Image source = Noise(size, i + 1, SampleType::kUint8, 255);
      const Image found = AllocateImage(size, i + 1, source.type);
      const Image expected = AllocateImage(size, i + 1, source.type);
      for (int frame = 0; frame < 3; ++frame) warp.Apply(source, found, {.grid = {step, step}});
      alone.Apply(source, expected, {.grid = {step, step}});
      EXPECT_EQ(LargestDifference(found, expected), 0);
    });
  }
}

#if __has_include(<sys/mman.h>)
// Memory with pages on both sides that may not be touched.
class FencedMemory {
 public:
  FencedMemory() : all_(mmap(nullptr, 3 * kBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    mprotect(begin(), kBytes, PROT_READ | PROT_WRITE);
  }
  FencedMemory(const FencedMemory&) = delete;
  ~FencedMemory() { munmap(all_, 3 * kBytes); }

  ImageView Picture(ImageSize size, int channels, SampleType type, bool at_end,
                    bool bottom_up) const {
    const std::ptrdiff_t row_bytes = std::ptrdiff_t{size.width} * channels * BytesPerSample(type);
    std::byte* first = at_end ? begin() + kBytes - row_bytes * size.height : begin();
    if (bottom_up) return {first + row_bytes * (size.height - 1), size, channels, type, -row_bytes};
    return {first, size, channels, type, row_bytes};
  }

 private:
  static constexpr size_t kBytes = 1 << 20;
  std::byte* begin() const { return static_cast<std::byte*>(all_) + kBytes; }
  void* all_;
};

TEST_P(EveryBackEnd, StaysInsideItsBuffers) {
  const FencedMemory from;
  const FencedMemory to;
  for (const ImageSize size :
       {ImageSize{1, 1}, {3, 2}, {5, 9}, {16, 8}, {17, 11}, {32, 8}, {149, 70}}) {
    // Its corners are seen, and nothing shrinks.
    const Profile profile{
        size, Lens({900, 900, size.width / 2.0, size.height / 2.0}, BrownConrady{{0.2}})};
    for (const auto interpolation : {Interpolation::kLinear, Interpolation::kCubic}) {
      const Warp warp = MakeWarp(profile, {Direction::kUndistort, {Framing::kSame}, interpolation});
      for (int i = 0; i < 48; ++i) {
        const auto picture = [&](const FencedMemory& memory) {
          return memory.Picture(size, 1 + i % 4, static_cast<SampleType>(i / 4 % 3),
                                i / 12 % 2 == 0, i >= 24);
        };
        warp.Apply(picture(from), picture(to));
        ASSERT_EQ(LargestDifference(picture(from), picture(to)), 0);
      }
    }
  }
}
#endif

TEST(Warp, NamesWhatIsWrongWithAView) {
  const Warp warp(TestCamera("mild", {64, 48}));
  const Image grey = AllocateImage({64, 48}, 1, SampleType::kUint8);
  const auto refuses = [&](ConstImageView source, const char* cause) {
    EXPECT_THAT([&] { warp.Apply(source, grey); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
  };
  refuses(AllocateImage({64, 47}, 1, SampleType::kUint8), "64x47, but this warp's is 64x48");
  refuses(AllocateImage({64, 48}, 5, SampleType::kUint8), "5 channels");
  refuses(AllocateImage({64, 48}, 1, SampleType::kFloat), "sample type");
  refuses({grey.data + 1, grey.size}, "row_bytes");
  refuses(grey, "in place");
}

// Runs a job whose frames take these times, and says how many went to the GPU.
int FramesOnGpu(int frames, double cpu_seconds, double gpu_seconds) {
  BackendRace race;
  int on_gpu = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const bool gpu = race.Next() == Backend::kGpu;
    const double starting_seconds = gpu && on_gpu++ == 0 ? 0.3 : 0;
    race.Record(race.Next(), gpu ? gpu_seconds + starting_seconds : cpu_seconds);
  }
  return on_gpu;
}

TEST(BackendRace, KeepsTheFasterOne) {
  EXPECT_EQ(FramesOnGpu(1000, 0.0625, 0.02), 1000 - 32);
  EXPECT_EQ(FramesOnGpu(1000, 0.0625, 0.07), BackendRace::kGpuTrials);
}

TEST(BackendRace, StartsNoGpuForAShortJobOrForQuickFrames) {
  EXPECT_EQ(FramesOnGpu(30, 0.0625, 0.001), 0);
  EXPECT_EQ(FramesOnGpu(100'000, 0.0005, 0.0001), 0);
}

}  // namespace
}  // namespace plumbline
