#pragma once

#include <memory>
#include <vector>

#include <ceres/cost_function.h>

#include "plumbline/calib/solve/scene.h"

namespace plumbline::solve {

// A scene's least-squares problem: the terms that are minimised, and the unknowns that they read.
// The unknowns that belong to one moment (controls and slides) come first, the shared ones last.
class Problem {
 public:
  struct Term {
    std::unique_ptr<ceres::CostFunction> cost;
    std::vector<int> blocks;     // Where each parameter block starts among the unknowns.
    const Shot* shot = nullptr;  // Whose corners these are, if any.
    int fold = -1;               // Of another term; negative for a prior on shared parameters.
  };

  Problem(const Scene& scene, ParameterSet free);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  const std::vector<Term>& terms() const { return terms_; }
  int local_count() const { return local_count_; }
  std::vector<double*> BlocksOf(const Term& term);
  // Moves the scene to where the unknowns now are. The problem is spent afterwards.
  void Store(Scene& scene) const;

 private:
  void AddShot(const Scene& scene, const Shot& shot, int slide_block);
  void AddSmoothness(const Scene& scene, const Stretch& stretch);

  ParameterSet free_;
  int local_count_ = 0;
  Eigen::VectorXd unknowns_;
  std::vector<Term> terms_;
};

// The change of acceleration over four controls, as a turn and a move.
Eigen::Matrix<double, 6, 1> ThirdDifference(std::span<const Pose> controls);

}  // namespace plumbline::solve
