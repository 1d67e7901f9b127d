#include "plumbline/camera/readout_motion.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace plumbline {
namespace {

constexpr int kNodeCount = ReadoutMotion::kMaxTerms;
using NodeMatrix = Eigen::Matrix<double, kNodeCount, kNodeCount>;

// (node, k) is Chebyshev's polynomial k at that node, so column 1 holds the nodes themselves.
const NodeMatrix& ChebyshevAtNodes() {
  static const NodeMatrix values = NodeMatrix::NullaryExpr([](Eigen::Index node, Eigen::Index k) {
    return std::cos(std::numbers::pi * static_cast<double>(k * (2 * node + 1)) / (2 * kNodeCount));
  });
  return values;
}

// The result is longer by 1 + |gibbs|^2.
Ray Turned(const Ray& ray, const Eigen::Vector3d& gibbs) {
  return (1 - gibbs.squaredNorm()) * ray + 2 * (gibbs.cross(ray) + gibbs.dot(ray) * gibbs);
}

}  // namespace

ReadoutMotion::ReadoutMotion(
    const Shutter& shutter,
    const std::function<Eigen::Quaterniond(double delay_s)>& world_from_camera)
    : direction_(shutter.direction), terms_(kMaxTerms, Eigen::Vector3d::Zero()) {
  const NodeMatrix& basis = ChebyshevAtNodes();
  const Eigen::Quaterniond middle_from_world = world_from_camera(0).conjugate();
  for (int node = 0; node < kNodeCount; ++node) {
    const double delay_s = 1e-3 * shutter.readout_ms * kMaxPhase * basis(node, 1);
    const Eigen::Quaterniond middle_from_line = middle_from_world * world_from_camera(delay_s);
    for (int k = 0; k < kMaxTerms; ++k) {
      terms_[k] += middle_from_line.vec() / middle_from_line.w() * basis(node, k) *
                   ((k == 0 ? 1.0 : 2.0) / kNodeCount);
    }
  }
  // Each term costs time in every warp. This much is 0.002 px at a focal length of 10,000.
  constexpr double kNegligible = 1e-7;
  while (!terms_.empty() && terms_.back().norm() < kNegligible) terms_.pop_back();
  terms_.shrink_to_fit();
}

ReadoutMotion ReadoutMotion::Scaled(double factor) const {
  if (factor == 0) return {};
  ReadoutMotion scaled = *this;
  for (Eigen::Vector3d& term : scaled.terms_) term *= factor;
  return scaled;
}

// Clenshaw's recurrence.
Eigen::Vector3d ReadoutMotion::TurnAt(double phase) const {
  const double x = std::clamp(phase / kMaxPhase, -1.0, 1.0);
  Eigen::Vector3d sum = Eigen::Vector3d::Zero();
  Eigen::Vector3d previous = sum;
  for (auto term = terms_.rbegin(); term != terms_.rend(); ++term) {
    previous = *term + 2 * x * sum - previous;
    std::swap(sum, previous);
  }
  return sum - x * previous;
}

Ray ReadoutMotion::MiddleFromLine(const Ray& ray, double phase) const {
  return Turned(ray, TurnAt(phase));
}

// The secant method, on the gap between the phase tried and that of the pixel which it gives.
std::optional<Pixel> ReadoutMotion::Project(const Lens& lens, ImageSize size,
                                            const Ray& middle_ray) const {
  std::optional<Pixel> pixel = lens.Project(middle_ray);
  if (!pixel || is_still()) return pixel;
  double phase = 0;
  double gap = ReadoutPhase(direction_, size, *pixel);
  double step = gap;
  for (int tries = 0; tries < 12; ++tries) {
    phase += step;
    const std::optional<Pixel> next = lens.Project(Turned(middle_ray, -TurnAt(phase)));
    if (!next) break;
    const double next_gap = ReadoutPhase(direction_, size, *next) - phase;
    if (std::abs(next_gap) < 1e-9) return next;
    step *= next_gap / (gap - next_gap);
    gap = next_gap;
  }
  return std::nullopt;
}

}  // namespace plumbline
