#include "plumbline/camera/trajectory.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "plumbline/camera/error.h"

namespace plumbline {

SplineWeights Knots::WeightsAt(double time_s) const {
  const double position = (time_s - start_s) / spacing_s;
  const int segment = static_cast<int>(std::clamp(std::floor(position), 0.0, segments - 1.0));
  const double u = position - segment;
  const double v = 1 - u;
  const double rate = 0.5 / spacing_s;
  return {.first = segment,
          .value = {v * v * v / 6, (4 + u * u * (3 * u - 6)) / 6, (4 + v * v * (3 * v - 6)) / 6,
                    u * u * u / 6},
          .slope_per_s = {-v * v * rate, u * (3 * u - 4) * rate, -v * (3 * v - 4) * rate,
                          u * u * rate}};
}

Pose Blend(const SplineWeights& weights, std::span<const Pose> controls) {
  const Pose sum = WeightedSum(weights.value, controls.subspan(weights.first));
  return {sum.rotation.normalized(), sum.translation};
}

Trajectory::Trajectory(const Knots& knots, std::vector<Pose> world_from_camera)
    : knots_(knots), controls_(std::move(world_from_camera)) {
  if (knots.segments < 1 || !(knots.spacing_s > 0) ||
      std::ssize(controls_) != knots.control_count()) {
    throw Error("a trajectory needs a positive knot spacing and three more poses than segments");
  }
  for (size_t i = 1; i < controls_.size(); ++i) {
    if (controls_[i].rotation.dot(controls_[i - 1].rotation) < 0) {
      controls_[i].rotation.coeffs() *= -1;
    }
  }
}

Pose Trajectory::WorldFromCamera(double time_s) const {
  return Blend(knots_.WeightsAt(time_s), controls_);
}

}  // namespace plumbline
