#include "plumbline/calib/solve/stabiliser.h"

namespace plumbline::solve {

bool LooksStabilised(const Fit& fit) {
  // Footage that already fits this well, as a clean render does, misses by the spline's own
  // stiffness, which a slide for each frame would absorb too.
  constexpr double kLeastTelltalePx = 0.015;
  if (!fit.scene.has_clips() || fit.scene.noise_px < kLeastTelltalePx) return false;
  Scene scene = fit.scene;
  double corners = 0;
  for (const Shot& shot : scene.shots) corners += static_cast<double>(shot.corners.size());
  const double steady = GatherEvidence(scene, fit.free).FittedCost(fit.free);
  scene.sliding = true;
  const double sliding = GatherEvidence(scene, fit.free).FittedCost(fit.free);
  // Two more unknowns in each frame absorb some of any error, and more if it is smooth.
  const double by_chance = std::ssize(scene.shots) / corners;
  return 1 - sliding / steady > 0.2 + 3 * by_chance;
}

}  // namespace plumbline::solve
