#pragma once

#include <array>
#include <string_view>

#include "plumbline/undistort/framing.h"

namespace plumbline {

enum class Direction {
  kUndistort,  // From the real camera to the ideal one.
  kDistort,    // From the ideal camera to the real one.
};
constexpr std::array<std::string_view, 2> NamesOf(Direction /*unused*/) {
  return {"undistort", "distort"};
}
constexpr Direction Opposite(Direction direction) {
  return direction == Direction::kUndistort ? Direction::kDistort : Direction::kUndistort;
}

// Bilinear, Catmull-Rom, and three-lobed Lanczos. The last two widen where the picture shrinks.
enum class Interpolation { kLinear, kCubic, kLanczos };
constexpr std::array<std::string_view, 3> NamesOf(Interpolation /*unused*/) {
  return {"linear", "cubic", "lanczos"};
}

enum class Backend {
  kAuto,  // The CPU, until a long job shows that a hardware GPU is faster.
  kCpu,
  kGpu,  // Any OpenGL 3.3 driver, even a software one.
};
constexpr std::array<std::string_view, 3> NamesOf(Backend /*unused*/) {
  return {"auto", "cpu", "gpu"};
}

struct WarpOptions {
  Direction direction = Direction::kUndistort;
  FramingOptions ideal;
  Interpolation interpolation = Interpolation::kCubic;
  Backend backend = Backend::kAuto;
  // Share each call among the threads of the caller's oneTBB arena: by default, every core.
  bool multithreaded = true;
};

}  // namespace plumbline
