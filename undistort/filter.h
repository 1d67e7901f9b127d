#pragma once

// The resampling rules that every back end follows. shaders/warp.glsl gets these constants too.
// Taps outside the picture are dropped and the rest renormalised.

#include <algorithm>

#include "plumbline/undistort/options.h"

namespace plumbline {

// In source samples, before any stretch.
constexpr int FilterRadius(Interpolation interpolation) {
  return static_cast<int>(interpolation) + 1;
}

// Where a step of one output sample covers `shrink` source samples, a filter stretched as much
// removes what would alias. The stretch eases in between 1.5 and 1.67, so that no seam shows.
inline constexpr float kStretchOnset = 1.5F;
inline constexpr float kStretchRamp = 4;
inline constexpr float kMaxStretch = 32;

constexpr float Stretch(Interpolation interpolation, float shrink) {
  if (interpolation == Interpolation::kLinear) return 1;
  return std::clamp(std::min(shrink, 1 + kStretchRamp * (shrink - kStretchOnset)), 1.0F,
                    kMaxStretch);
}

}  // namespace plumbline
