#pragma once

#include <span>
#include <vector>

#include "plumbline/calib/solve/fit.h"

namespace plumbline::solve {

// A fit to some folds, with rows and columns by Parameter; those not fitted are zero.
struct Estimate {
  Eigen::VectorXd step;  // From where the evidence was gathered.
  Eigen::MatrixXd covariance;

  double Sigma(int parameter) const { return std::sqrt(covariance(parameter, parameter)); }
};

// The covariance is the scatter of refits that each leave one fold out (the block jackknife), which
// needs no model of how errors are correlated, plus the doubt that only the priors resolve.
Estimate EstimateFrom(const Fit& fit, const ParameterSet& free,
                      std::span<const Eigen::MatrixXd> folds);

// Of the fit as a whole. It also allows for the richer model that was passed over being right.
Eigen::MatrixXd Covariance(const Fit& fit);

// As Quality::uncertainty_px. A turn of the camera is not an error of the lens, so the turn that
// best imitates each change of lens is taken out, as mrcal does.
std::vector<std::vector<double>> UncertaintyMap(const Scene& scene,
                                                const Eigen::MatrixXd& covariance);

}  // namespace plumbline::solve
