#pragma once

#include "plumbline/calib/solve/scene.h"

namespace plumbline::solve {

// Minimises over `free` and the camera's poses, with Ceres. It stops once a step gains less than
// `tolerance` of the cost.
void Adjust(Scene& scene, const ParameterSet& free, double tolerance, int max_steps = 50);

// Adjusts, then measures the noise and the jerk anew, until the noise stops falling. Outliers thus
// lose their weight gradually, and no corner is given up while the model is still crude.
void Settle(Scene& scene, const ParameterSet& free, double tolerance);

// Fitted less observed, in pixels: a column for each corner.
Eigen::Matrix2Xd Residuals(const Scene& scene, const Shot& shot);

// From the median residual, so that outliers do not count.
double MeasureNoise(const Scene& scene);

// Whether most of its corners are outliers, and so have next to no weight.
bool IsMisfit(const Scene& scene, const Shot& shot);

// Over the corners that are not outliers.
double InlierRms(const Scene& scene, std::span<const Shot> shots);

}  // namespace plumbline::solve
