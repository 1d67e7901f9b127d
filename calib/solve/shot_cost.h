#pragma once

#include <ceres/cost_function.h>

#include "plumbline/calib/solve/scene.h"

namespace plumbline::solve {

// A control pose is fitted as six numbers added to it: a turn in the camera's frame, then a move.
inline constexpr int kPoseStep = 6;
// Not normalised, which keeps a blend of controls linear in their steps.
Pose Stepped(const Pose& control, const double* step);
// How the vector part of `relative` * (0, turn) depends on the turn.
Eigen::Matrix3d TurnSlope(const Eigen::Quaterniond& relative);

// The reprojection errors of one shot, each corner at the time when its line was read. One block
// for the whole shot keeps Ceres' overhead and memory a small part of the arithmetic.
//
// Parameter blocks: a step for each of the shot's controls; its slide, if the scene is sliding; and
// the values of `free`, unless that is empty.
class ShotCost : public ceres::CostFunction {
 public:
  enum class Units { kSoftenedNoise, kPixels };

  ShotCost(const Scene& scene, const Shot& shot, const ParameterSet& free, Units units);

  bool Evaluate(const double* const* parameters, double* residuals,
                double** jacobians) const override;

 private:
  const Scene& scene_;
  const Shot& shot_;
  const ParameterSet& free_;
  Units units_;
};

}  // namespace plumbline::solve
