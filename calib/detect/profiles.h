#pragma once

#include <Eigen/Core>

namespace plumbline::detect {

// The brightness across an edge, averaged along a stretch of it.
inline constexpr int kProfileSamples = 12;
using EdgeProfile = Eigen::Array<float, kProfileSamples, 1>;

struct Match {
  float offset_px = 0;  // Of the true edge, towards the end of the first profile.
  float weight = 0;
  float mismatch = 0;  // What a shift does not explain, as a share of the contrast.
  float contrast = 0;
  float blur_px = 0;
};

// Compares profiles taken point-symmetrically about a supposed corner. Explains their difference by
// a shift, allowing each its own lighting.
Match MatchProfiles(const EdgeProfile& ahead, const EdgeProfile& behind, float step_px);

}  // namespace plumbline::detect
