#include "plumbline/calib/detect/edge_curve.h"

#include <Eigen/LU>

namespace plumbline::detect {
namespace {

constexpr int kMostInLine = 5;
using LineValues = Eigen::Matrix<float, kMostInLine, 1>;

// The t^2 coefficient of each Lagrange polynomial of the first `count` places.
LineValues InterpolatingBendWeights(const LineValues& places, int count) {
  LineValues weights = LineValues::Zero();
  for (int i = 0; i < count; ++i) {
    Eigen::Vector3f lowest_powers(1, 0, 0);
    for (int j = 0; j < count; ++j) {
      if (j == i) continue;
      const Eigen::Vector3f times_t(0, lowest_powers[0], lowest_powers[1]);
      lowest_powers = (times_t - places[j] * lowest_powers) / (places[i] - places[j]);
    }
    weights[i] = lowest_powers[2];
  }
  return weights;
}

}  // namespace

std::optional<EdgeCurve> CurveThrough(const Grid& grid, Label label, int axis, const Vec2& tangent,
                                      float spacing_px) {
  const Vec2 corner = grid.corners.at(label);
  Eigen::Matrix<float, kMostInLine, 3> powers = Eigen::Matrix<float, kMostInLine, 3>::Zero();
  LineValues aside_px = LineValues::Zero();
  int count = 0;
  for (const int steps : {0, 1, -1, 2, -2, 3, -3}) {
    const Vec2* other = count < kMostInLine ? grid.Find(label + kSides[axis] * steps) : nullptr;
    if (other == nullptr) continue;
    const float t = (*other - corner).dot(tangent) / spacing_px;
    powers.row(count) << 1, t, t * t;
    aside_px[count++] = Cross(tangent, *other - corner);
  }
  if (count < 3) return std::nullopt;
  const Eigen::Matrix<float, 3, kMostInLine> fit =
      (powers.transpose() * powers).inverse() * powers.transpose();
  const LineValues ripple = InterpolatingBendWeights(powers.col(1), count) - fit.row(2).transpose();
  if (!ripple.allFinite()) return std::nullopt;
  const float per_px2 = 1 / (spacing_px * spacing_px);
  return EdgeCurve{fit.row(1).dot(aside_px) / spacing_px, per_px2 * fit.row(2).dot(aside_px),
                   per_px2 * ripple.dot(aside_px), per_px2 * ripple.norm()};
}

}  // namespace plumbline::detect
