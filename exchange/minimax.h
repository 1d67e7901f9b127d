#pragma once

#include <functional>

#include <Eigen/Core>

namespace plumbline {

// How far each of some points lies from its place; NaN for values that are out of bounds.
using Misses = std::function<Eigen::Matrix2Xd(const Eigen::VectorXd& values)>;

// Infinite if any is NaN.
double WorstMiss(const Eigen::Matrix2Xd& misses);

// The values near `start` with the shortest longest miss. They should be scaled to about 1.
Eigen::VectorXd MinimiseWorstMiss(const Misses& misses, const Eigen::VectorXd& start);

}  // namespace plumbline
