// Times each library call on a small input, a usual one, and one ten times as large.
//   plumbline-library-bench datasets/samples/phone.mp4

#include <chrono>
#include <cmath>
#include <iostream>
#include <random>

#include <fmt/format.h>

#include "decoded_footage.h"
#include "plumbline/calib/calibrate.h"
#include "plumbline/calib/detect.h"
#include "plumbline/calib/motion.h"
#include "plumbline/datasets/footage.h"
#include "plumbline/exchange/export.h"
#include "plumbline/exchange/import.h"
#include "plumbline/render/built_in.h"
#include "plumbline/render/renderer.h"
#include "plumbline/undistort/points.h"
#include "plumbline/undistort/warp.h"

namespace plumbline {
namespace {

using Sizes = std::array<int, 3>;
constexpr Sizes kFrameCounts = {30, 300, 3000};
constexpr Sizes kWidths = {640, 1920, 6072};

// The best of as many runs as fit in a third of a second.
std::string BestTime(const std::function<void()>& call) {
  double best_ms = HUGE_VAL;
  for (double spent_ms = 0; spent_ms < 333;) {
    const auto start = std::chrono::steady_clock::now();
    call();
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    spent_ms += taken.count();
    best_ms = std::min(best_ms, taken.count());
  }
  return best_ms < 1000 ? fmt::format("{:.3g} ms", best_ms)
                        : fmt::format("{:.3g} s", best_ms / 1000);
}

void Row(std::string_view call, std::string_view unit, const Sizes& sizes,
         const std::function<std::string(int)>& time) {
  std::cout << fmt::format("| {} | {} {} |", call, fmt::join(sizes, ", "), unit);
  for (const int size : sizes) std::cout << ' ' << time(size) << " |" << std::flush;
  std::cout << '\n';
}

// The same moves again and again, with fresh noise, since exact repeats would be left out.
Observations Retaken(const Observations& take, int frames) {
  Observations seen{take.image_size, take.board};
  std::mt19937 random(1);
  std::normal_distribution noise_px(0.0, 0.03);
  for (int index = 0; index < frames; ++index) {
    View& view = seen.views.emplace_back(take.views[index % take.views.size()]);
    view.index = index;
    view.time_s = index / 30.0;
    for (Corner& corner : view.corners) corner.pixel += Pixel(noise_px(random), noise_px(random));
  }
  return seen;
}

Profile TimeCalibration(DecodedFootage& footage) {
  std::map<int, Observations> seen;  // NOLINT(misc-const-correctness): a lambda fills it.
  Row("`DetectBoard`", "frames", kFrameCounts, [&](int frames) {
    footage.Retime(frames);
    return BestTime([&] {
      footage.Rewind();
      seen[frames] = DetectBoard(footage);
    });
  });
  std::map<int, Profile> profiles;  // NOLINT(misc-const-correctness): likewise.
  Row("`Calibrate`", "frames", kFrameCounts, [&](int frames) {
    const Observations longer = Retaken(seen[kFrameCounts[1]], frames);
    return BestTime([&] { profiles[frames] = Calibrate(longer).profile; });
  });
  const Profile& profile = profiles[kFrameCounts[1]];
  Row("`TrackMotion`", "frames", kFrameCounts, [&](int frames) {
    footage.Retime(frames);
    return BestTime([&] {
      footage.Rewind();
      TrackMotion(footage, profile);
    });
  });
  return profile;
}

void TimePictures(const Profile& profile) {
  const auto camera = [&](int width) { return Rescaled(profile, {width, width * 9 / 16}); };
  Row("`Warp`'s constructor", "px wide", kWidths, [&](int width) {
    return BestTime([resized = camera(width)] { Warp(resized, {}).output_size(); });
  });
  Row("`Warp::Apply`, RGB", "px wide", kWidths, [&](int width) {
    const Warp warp(camera(width), {.backend = Backend::kCpu});
    const Image source = AllocateImage(warp.source_size(), 3, SampleType::kUint8);
    std::fill_n(source.data, source.row_bytes * source.size.height, std::byte{90});
    const Image output = AllocateImage(warp.output_size(), 3, SampleType::kUint8);
    return BestTime([&] { warp.Apply(source, output); });
  });
  Row("`PointMap::ApplyInParallel`", "points", {100, 100'000, 1'000'000}, [&](int count) {
    const PointMap map(profile, FrameIdealCamera(profile), Direction::kUndistort);
    const std::vector from(count, Pixel(100, 100));
    std::vector to = from;
    return BestTime([&] { map.ApplyInParallel(from, to); });
  });
  Row("`Renderer::Render`, `poles`", "px wide", {160, 640, 2024}, [&](int width) {
    const Profile resized = camera(width);
    Renderer renderer(MakeScene(BuiltInScene::kPoles, resized));
    renderer.Render(resized, 0);
    return BestTime([&] { renderer.Render(resized, 1); });
  });
}

void TimeFiles(const Profile& profile) {
  Row("`ParseTum` and `PosePath`", "poses", {100, 10'000, 100'000}, [](int count) {
    std::vector<TimedPose> poses(count);
    for (int i = 0; i < count; ++i) poses[i].time_s = i / 200.0;
    return BestTime([text = ToTum(poses)] { PosePath(ParseTum(text)).first_s(); });
  });
  std::cout << "\n| Lens file | `ExportProfile` | `ParseLensFile` |\n|---|---|---|\n";
  for (const char* format :
       {"plumbline", "opencv", "colmap", "kalibr", "gyroflow", "opentrackio"}) {
    std::string text;
    std::cout << "| " << format << " | " << BestTime([&] {
      text = ExportProfile(profile, {.format = format, .force = true}).text;
    }) << " | "
              << BestTime([&] { ParseLensFile(text); }) << " |\n";
  }
}

}  // namespace
}  // namespace plumbline

int main(int argc, char** argv) try {
  const std::vector<std::filesystem::path> inputs(argv + 1, argv + argc);
  plumbline::DecodedFootage footage(*plumbline::OpenFootage(inputs));
  std::cout << "| Call | Sizes | Small | Usual | Ten times |\n|---|---|---|---|---|\n";
  const plumbline::Profile profile = plumbline::TimeCalibration(footage);
  plumbline::TimePictures(profile);
  plumbline::TimeFiles(profile);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
