// plumbline-gpu-bench: the warp of a frame that is already on the GPU, by OpenGL's timer queries,
// and of one in memory, by the clock. An argument narrows the cases, as in 1080p/barrel.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <random>

#include "plumbline/gpu/headless_context.h"
#include "plumbline/undistort/gl_warp.h"
#include "plumbline/undistort/warp.h"
#include "warp_cases.h"

namespace plumbline {
namespace {

// Noise, so that a card cannot compress it.
Image NoisyFrame(ImageSize size) {
  Image frame = AllocateImage(size, 4, SampleType::kUint8);
  std::generate_n(frame.Row<uint32_t>(0), size.area(), std::minstd_rand(1));
  return frame;
}

GlTexture Upload(const Gl& gl, ConstImageView frame) {
  GlTexture texture(gl);
  gl.BindTexture(GL_TEXTURE_2D, texture.name());
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, frame.size.width, frame.size.height, 0, GL_RGBA,
                GL_UNSIGNED_BYTE, frame.data);
  return texture;
}

// The median of `runs`, after one that compiles and allocates.
template <class TimeOnce>
double MedianMs(int runs, const TimeOnce& time_once) {
  time_once();
  std::vector<double> times(runs);
  std::ranges::generate(times, time_once);
  std::ranges::sort(times);
  return times[runs / 2];
}

double ResidentMs(const Gl& gl, GlWarp warp, ConstImageView frame, int runs) {
  const GlTexture source = Upload(gl, frame);
  const GlTexture output = Upload(gl, frame);
  const GlQuery query(gl);
  return MedianMs(runs, [&] {
    gl.BeginQuery(GL_TIME_ELAPSED, query.name());
    // Several at once, so that the card does not idle while the next is being issued.
    for (int i = 0; i < runs; ++i) warp.Apply(source.name(), output.name());
    gl.EndQuery(GL_TIME_ELAPSED);
    GLuint64 nanoseconds = 0;
    gl.GetQueryObjectui64v(query.name(), GL_QUERY_RESULT, &nanoseconds);
    CheckGl(gl, "timing a warp");
    return 1e-6 * nanoseconds / runs;
  });
}

double InMemoryMs(const Warp& warp, ConstImageView frame, int runs) {
  const Image output = AllocateImage(frame.size, frame.channels, frame.type);
  return MedianMs(runs, [&] {
    const auto start = std::chrono::steady_clock::now();
    warp.Apply(frame, output);
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
  });
}

void TimeCase(HeadlessContext& context, const WarpCase& job, Interpolation interpolation,
              int runs) {
  const Image frame = NoisyFrame(job.profile.image_size);
  WarpOptions options{.direction = job.direction, .interpolation = interpolation};
  std::printf("| %s/%s |", job.name.c_str(), std::string(NameOf(interpolation)).c_str());
  context.Run([&](const Gl& gl) {
    for (const GlPipeline pipeline : {GlPipeline::kFragment, GlPipeline::kAuto}) {
      GlWarp warp(job.profile, options, HeadlessContext::FindFunction, pipeline);
      const double ms = ResidentMs(gl, std::move(warp), frame, runs);
      // llvmpipe's timer does not see compute shaders.
      ms < 1e-3 ? std::printf(" untimed |") : std::printf(" %.3f |", ms);
    }
  });
  for (const Backend backend : {Backend::kGpu, Backend::kCpu}) {
    options.backend = backend;
    std::printf(" %.3f |", InMemoryMs(Warp(job.profile, options), frame, runs));
  }
  std::puts("");
}

void TimeCases(std::string_view wanted) {
  HeadlessContext context;
  const bool is_software = IsSoftwareRenderer(context.renderer());
  std::printf("%s%s\n\n", context.renderer().c_str(),
              is_software ? ": a software driver, so these are NOT a GPU's timings" : "");
  std::puts("| RGBA8, ms | Fragment | Compute (OpenGL 4.3) | Memory to memory | CPU |");
  std::puts("|---|---|---|---|---|");
  if (wanted.empty() && is_software) wanted = "480p";
  for (const WarpCase& job : WarpCases()) {
    if (job.name.find(wanted) == std::string::npos) continue;
    for (const Interpolation interpolation : {Interpolation::kLinear, Interpolation::kCubic}) {
      TimeCase(context, job, interpolation, is_software ? 1 : 15);
    }
  }
}

}  // namespace
}  // namespace plumbline

int main(int argc, char** argv) {
  try {
    plumbline::TimeCases(argc > 1 ? argv[1] : "");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "plumbline-gpu-bench: %s\n", error.what());
    return 1;
  }
}
