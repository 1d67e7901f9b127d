#pragma once

// The one inverse of every lens model. It works on a batch of points at once, since a lone
// point's iterations wait on each other and leave most of a processor idle.

#include <limits>

#include <Eigen/Core>

#include "plumbline/camera/dual.h"
#include "plumbline/camera/point.h"

namespace plumbline {

template <int kLanes>
using Lanes = Eigen::Array<double, kLanes, 1>;

// A model's distortion at some ideal points, to first order.
template <int kLanes>
struct LocalDistortion {
  Point<Dual<Lanes<kLanes>>> distorted;
  Lanes<kLanes> determinant;
  // Positive inside `domain_radius` where the lens neither folds nor has a pole.
  Lanes<kLanes> margin;
};

template <class Model, int kLanes>
LocalDistortion<kLanes> Linearise(const Model& model, double domain_radius,
                                  const Point<Lanes<kLanes>>& ideal) {
  using L = Lanes<kLanes>;
  LocalDistortion<kLanes> local{Model::Distort(
      model.coefficients,
      Point<Dual<L>>{{ideal.x, L::Ones(), L::Zero()}, {ideal.y, L::Zero(), L::Ones()}})};
  const auto& [x, y] = local.distorted;
  const L r2 = ideal.x.square() + ideal.y.square();
  local.determinant = x.dx * y.dy - x.dy * y.dx;
  local.margin = local.determinant.min(domain_radius * domain_radius - r2);
  if constexpr (requires { Model::Denominator(model.coefficients, r2); }) {
    local.margin = local.margin.min(Model::Denominator(model.coefficients, r2));
  }
  return local;
}

// The ideal points that distort to `target`; NaN where the domain holds none. Each step is halved
// until it stays in the domain and comes closer, so the search cannot diverge or cross a fold.
template <class Model, int kLanes>
Point<Lanes<kLanes>> SolveNewton(const Model& model, double domain_radius,
                                 const Point<Lanes<kLanes>>& target) {
  using L = Lanes<kLanes>;
  constexpr int kMaxSteps = 120;
  constexpr double kTolerance = 1e-12;  // In focal lengths.
  constexpr double kShortestStep = 1e-14;

  // Every model is the identity at the centre, so the first step from there is to the target.
  Point<L> best{L::Zero(), L::Zero()};
  Point<L> step = target;
  L best_miss2 = target.x.square() + target.y.square();
  for (int steps = 0; steps < kMaxSteps; ++steps) {
    const L step2 = step.x.square() + step.y.square();
    if (!(best_miss2 > kTolerance * kTolerance && step2 > kShortestStep * kShortestStep).any()) {
      break;
    }
    const Point<L> trial{best.x + step.x, best.y + step.y};
    const auto local = Linearise(model, domain_radius, trial);
    const auto& [x, y] = local.distorted;
    const Point<L> miss{target.x - x.value, target.y - y.value};
    const L miss2 = miss.x.square() + miss.y.square();
    const L inverse = local.determinant.inverse();
    const Point<L> next{(y.dy * miss.x - x.dy * miss.y) * inverse,
                        (x.dx * miss.y - y.dx * miss.x) * inverse};
    const Eigen::Array<bool, kLanes, 1> better = local.margin > 0 && miss2 < best_miss2;
    best = {better.select(trial.x, best.x), better.select(trial.y, best.y)};
    step = {better.select(next.x, 0.5 * step.x), better.select(next.y, 0.5 * step.y)};
    best_miss2 = better.select(miss2, best_miss2);
  }
  const auto solved = best_miss2 <= kTolerance * kTolerance;
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  return {solved.select(best.x, kNone), solved.select(best.y, kNone)};
}

}  // namespace plumbline
