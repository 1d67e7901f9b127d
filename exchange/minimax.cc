#include "plumbline/exchange/minimax.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>

namespace plumbline {
namespace {

// Levenberg-Marquardt on a weighted sum of squared misses.
class Descent {
 public:
  Descent(const Misses& misses, const Eigen::VectorXd& start)
      : misses_of_(misses),
        values_(start),
        misses_(misses(start)),
        weights_(Eigen::VectorXd::Ones(misses_.cols())) {}

  const Eigen::VectorXd& values() const { return values_; }
  double worst() const { return WorstMiss(misses_); }

  // Returns the share by which the sum fell.
  double Step() {
    const Eigen::VectorXd before = Weighted(misses_);
    const Eigen::MatrixXd slopes = Slopes(before);
    const Eigen::MatrixXd normal = slopes.transpose().lazyProduct(slopes);
    const Eigen::VectorXd gradient = slopes.transpose().lazyProduct(before);
    for (int attempt = 0; attempt < 12; ++attempt) {
      Eigen::MatrixXd damped = normal;
      damped.diagonal() *= 1 + damping_;
      const Eigen::VectorXd values = values_ - damped.ldlt().solve(gradient);
      const Eigen::Matrix2Xd misses = misses_of_(values);
      const double fall = 1 - Weighted(misses).squaredNorm() / before.squaredNorm();
      damping_ = std::clamp(damping_ * (fall > 0 ? 0.1 : 10), 1e-14, 1e3);
      if (!(fall > 0)) continue;
      values_ = values;
      misses_ = misses;
      return fall;
    }
    return 0;
  }

  // Lawson's rule: weight gathers on the points that miss most, until those miss equally.
  void Reweigh() {
    weights_.array() *= misses_.colwise().norm().transpose().array();
    weights_ = (weights_ / weights_.maxCoeff()).cwiseMax(1e-8);
  }

 private:
  Eigen::VectorXd Weighted(const Eigen::Matrix2Xd& misses) const {
    const Eigen::Matrix2Xd weighted = misses * weights_.cwiseSqrt().asDiagonal();
    return Eigen::VectorXd::Map(weighted.data(), weighted.size());
  }

  Eigen::MatrixXd Slopes(const Eigen::VectorXd& before) const {
    Eigen::MatrixXd slopes(before.size(), values_.size());
    for (Eigen::Index i = 0; i < values_.size(); ++i) {
      const double nudge = 1e-7 * std::max(1.0, std::abs(values_[i]));
      Eigen::VectorXd nudged = values_;
      nudged[i] += nudge;
      slopes.col(i) = (Weighted(misses_of_(nudged)) - before) / nudge;
    }
    return slopes;
  }

  const Misses& misses_of_;
  Eigen::VectorXd values_;
  Eigen::Matrix2Xd misses_;
  Eigen::VectorXd weights_;
  double damping_ = 1e-8;
};

}  // namespace

double WorstMiss(const Eigen::Matrix2Xd& misses) {
  return misses.size() > 0 && misses.allFinite() ? misses.colwise().norm().maxCoeff() : HUGE_VAL;
}

Eigen::VectorXd MinimiseWorstMiss(const Misses& misses, const Eigen::VectorXd& start) {
  constexpr int kRounds = 40;
  constexpr double kNegligible = 1e-4;
  Descent descent(misses, start);
  if (std::isinf(descent.worst())) return start;
  for (int round = 0; round < kRounds && descent.worst() > kNegligible; ++round) {
    if (descent.Step() < 1e-3) break;
  }
  Eigen::VectorXd best = descent.values();
  double least = descent.worst();
  for (int round = 0; round < kRounds && least > kNegligible; ++round) {
    descent.Reweigh();
    descent.Step();
    if (descent.worst() >= least) continue;
    least = descent.worst();
    best = descent.values();
  }
  return best;
}

}  // namespace plumbline
