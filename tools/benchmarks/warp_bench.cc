// plumbline-bench: the CPU warp, its building, and points. warp_vs_opencv.py runs OpenCV beside it.
// Takes Google Benchmark's options, and --without-avx512.

#include <algorithm>
#include <chrono>
#include <cstring>
#include <random>

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <hwy/targets.h>

#include "plumbline/undistort/cameras.h"
#include "plumbline/undistort/points.h"
#include "plumbline/undistort/warp.h"
#include "warp_cases.h"

namespace plumbline {
namespace {

// Adds the quickest call as "best_ms": the figure that other work on the machine moves least.
template <class Call>
void Time(benchmark::State& state, const Call& call) {
  using Clock = std::chrono::steady_clock;
  auto best = Clock::duration::max();
  for ([[maybe_unused]] auto iteration : state) {
    const auto start = Clock::now();
    call();
    best = std::min(best, Clock::now() - start);
  }
  state.counters["best_ms"] = std::chrono::duration<double, std::milli>(best).count();
}

// The two cameras as JSON, so that a peer can be given the very same job.
std::string CamerasJson(const Profile& profile) {
  const auto pinhole = [](const Pinhole& p) {
    return fmt::format("[{},{},{},{}]", p.fx, p.fy, p.cx, p.cy);
  };
  return fmt::format(R"({{"size":[{},{}],"model":"{}","coefficients":[{}],"real":{},"ideal":{}}})",
                     profile.image_size.width, profile.image_size.height,
                     ModelName(profile.lens.distortion()),
                     fmt::join(Coefficients(profile.lens.distortion()), ","),
                     pinhole(profile.lens.pinhole()), pinhole(FrameIdealCamera(profile).pinhole));
}

void TimeWarp(benchmark::State& state, const WarpCase& job, SampleType type, int channels,
              Interpolation interpolation) {
  // Kept from run to run: fresh pages would cost more than the warp.
  static const Image memory = [] {
    Image image = AllocateImage({3840, 2 * 2160}, 4, SampleType::kFloat);
    std::memset(image.data, 0x3C, image.row_bytes * image.size.height);  // Not a denormal float.
    return image;
  }();
  ImageView source{memory.data, job.profile.image_size, channels, type};
  source.row_bytes = std::ptrdiff_t{source.size.width} * source.pixel_bytes();
  ImageView output = source;
  output.data = memory.Row<std::byte>(2160);
  const Warp warp(job.profile, {job.direction, {}, interpolation, Backend::kCpu});
  Time(state, [&] { warp.Apply(source, output); });
  state.SetLabel(warp.device());
}

void TimeBuilding(benchmark::State& state, const WarpCase& job) {
  Time(state, [&] {
    benchmark::DoNotOptimize(
        Warp(job.profile, {.direction = job.direction, .backend = Backend::kCpu}));
  });
  state.SetLabel(CamerasJson(job.profile));
}

// A frame's own mesh, as a rolling shutter needs, for a pan with tremor.
void TimeShutterMesh(benchmark::State& state, const WarpCase& job) {
  const WarpCameras cameras(job.profile, {job.direction});
  const ReadoutMotion motion({25}, [](double delay_s) {
    const double angle_rad = 0.5 * delay_s + 0.002 * std::sin(60 * delay_s + 1);
    return Eigen::Quaterniond(Eigen::AngleAxisd(angle_rad, Ray(0.6, 0.8, 0)));
  });
  const PlaneLayout layout{{}, cameras.source_size(), cameras.output_size()};
  Time(state, [&] { benchmark::DoNotOptimize(Mesh(cameras.Map(motion), layout, true)); });
}

void TimePoints(benchmark::State& state, const WarpCase& job) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> x(0, job.profile.image_size.width - 1);
  std::uniform_real_distribution<double> y(0, job.profile.image_size.height - 1);
  std::vector<Pixel> from(1'000'000);
  std::ranges::generate(from, [&] { return Pixel{x(random), y(random)}; });
  std::vector<Pixel> to = from;
  std::vector<PointStatus> statuses(from.size());
  const PointMap map(job.profile, FrameIdealCamera(job.profile), job.direction);
  Time(state, [&] { map.ApplyInParallel(from, to, statuses); });
}

template <class... Arguments>
void Register(const std::string& name, const Arguments&... arguments) {
  benchmark::RegisterBenchmark(name.c_str(), arguments...)
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime();
}

void RegisterWarpBenchmarks() {
  constexpr std::array kTypeNames = {"u8", "u16", "f32"};
  for (const WarpCase& job : WarpCases()) {
    Register(job.name + "/build", TimeBuilding, job);
    Register(job.name + "/shutter-mesh", TimeShutterMesh, job);
    if (job.name.starts_with("1080p")) Register(job.name + "/points", TimePoints, job);
    for (int type = 0; type < 3; ++type) {
      for (const auto interpolation :
           {Interpolation::kLinear, Interpolation::kCubic, Interpolation::kLanczos}) {
        for (int channels = 1; channels <= 4; ++channels) {
          Register(fmt::format("{}/{}x{}/{}", job.name, kTypeNames[type], channels,
                               NameOf(interpolation)),
                   TimeWarp, job, static_cast<SampleType>(type), channels, interpolation);
        }
      }
    }
  }
}

}  // namespace
}  // namespace plumbline

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc == 2 && std::string_view(argv[1]) == "--without-avx512") {
    hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
  } else if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return 2;
  }
  plumbline::RegisterWarpBenchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
