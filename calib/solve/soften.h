#pragma once

#include <cmath>

namespace plumbline::solve {

// The Cauchy loss, as a change of residual r: (gain r)^2 = c^2 log(1 + r^2 / c^2). Ceres' own loss
// functions act on a whole block, and a block here holds all of a shot's corners.
struct Softened {
  double gain = 1;
  double bend = 0;  // d(gain r) = gain dr + bend r (r . dr).
};

inline Softened Soften(double squared_norm, double scale) {
  const double s = squared_norm / (scale * scale);
  if (s < 1e-6) return {1 - s / 4, -0.5 / (scale * scale)};
  const double gain = std::sqrt(std::log1p(s) / s);
  return {gain, (1 / ((1 + s) * gain) - gain) / squared_norm};
}

}  // namespace plumbline::solve
