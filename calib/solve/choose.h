#pragma once

#include "plumbline/calib/solve/evidence.h"
#include "plumbline/calib/solve/freedoms.h"

namespace plumbline::solve {

// A set of parameters to fit, and how well it predicts footage that it was not fitted to.
struct Choice {
  ParameterSet free;
  Eigen::VectorXd step;     // As in Evidence.
  Eigen::ArrayXd held_out;  // By fold.
  double surprise = 0;      // A cost for being a rare kind of camera.
};

// `free` and each ladder's first rung; the whole ladder, once that rung is among `free`.
ParameterSet WithNextRungs(const ParameterSet& free, const Freedoms& freedoms);

// Every combination of rungs that the evidence has columns for, each with `also`.
std::vector<Choice> ChoicesFrom(const Evidence& evidence, const Freedoms& freedoms,
                                const ParameterSet& also);

// The position of the simplest choice that predicts as well as the best, within the scatter
// between folds.
size_t SimplestAdequate(std::span<const Choice> choices);

// Scene::redundancy, from how much worse held-out folds fit than independent errors would let them.
double MeasureRedundancy(const Evidence& evidence, const ParameterSet& free);

}  // namespace plumbline::solve
