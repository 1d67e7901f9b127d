#include "plumbline/calib/solve/cross_check.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "plumbline/calib/solve/verdict.h"
#include "plumbline/camera/lens_distance.h"

namespace plumbline::solve {

void CrossCheck(Profile& held, const Profile& unconstrained) {
  if (unconstrained.quality->verdict == Verdict::kUnusable) return;
  Quality& quality = *held.quality;
  const double diagonal_px = std::hypot(held.image_size.width, held.image_size.height);
  const double apart_px = CompareLenses(unconstrained, held).central.rms_px;
  if (apart_px < 4 * UncertaintyPx(*unconstrained.quality, 0.5) + 4e-4 * diagonal_px) return;

  const bool grave = apart_px > 2e-3 * diagonal_px;
  if (grave) {
    quality.findings.clear();
    held.rolling_shutter = {};
  }
  quality.verdict = std::max(*quality.verdict, grave ? Verdict::kUnusable : Verdict::kFair);
  quality.findings.insert(
      quality.findings.begin(),
      {"lens_mismatch",
       fmt::format(
           "The footage contradicts the lens that was given, by {:.1f} px: on its own it has "
           "a focal length of {:.1f} px, not {:.1f}. Leave out --lens, --fov and --focal-mm.",
           apart_px, unconstrained.lens.pinhole().fx, held.lens.pinhole().fx)});
}

}  // namespace plumbline::solve
