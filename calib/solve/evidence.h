#pragma once

#include <vector>

#include "plumbline/calib/solve/scene.h"

namespace plumbline::solve {

// What each fold of the footage says about the shared parameters, near the present fit and with the
// camera's poses eliminated. Refitting another set of parameters, or without some folds, is then a
// small linear solve, so that hundreds of such fits cost less than one step of the real one.
//
// A step has an entry for each column and a final 1; a fold's cost is step' * fold * step.
struct Evidence {
  ParameterSet columns;
  std::vector<Eigen::MatrixXd> folds;
  Eigen::MatrixXd data;  // The sum of the folds.
  Eigen::MatrixXd prior;
  Eigen::VectorXd to_rest;  // The step that takes every column to its prior's mean.

  // Where each of `parameters` is among the columns.
  std::vector<int> Places(const ParameterSet& parameters) const;
  // The step that is best for `some_data` and the prior, with the columns not in `free` at rest.
  Eigen::VectorXd BestStep(const ParameterSet& free, const Eigen::MatrixXd& some_data) const;
  // The cost of the data at the best step for all of it.
  double FittedCost(const ParameterSet& free) const;
  // Each fold's cost under the fit to all the others.
  Eigen::ArrayXd HeldOutCosts(const ParameterSet& free) const;
};

// `columns` must include every parameter that the scene's fit has moved and may move again.
Evidence GatherEvidence(const Scene& scene, const ParameterSet& columns);

}  // namespace plumbline::solve
