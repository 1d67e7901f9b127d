#include "plumbline/calib/solve/stabiliser.h"

namespace plumbline::solve {

bool LooksStabilised(const Fit& fit) {
  if (!fit.scene.has_clips()) return false;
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
