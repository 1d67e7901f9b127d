#pragma once

#include <optional>
#include <vector>

#include <Eigen/Core>

#include "plumbline/camera/lens.h"

namespace plumbline::solve {

// Places in the one vector of unknowns that all views share.
enum Parameter : int {
  kFocal,        // fx, in pixels.
  kPixelAspect,  // fy / fx.
  kCentreX,
  kCentreY,
  kFirstCoefficient,
  // Signed readouts in milliseconds. Fitting both lets the footage tell the direction.
  kReadoutRight = kFirstCoefficient + 8,
  kReadoutDown,
  kBreathing,  // The focal length's relative change for each unit of Shot::nearness.
  kFirstShapeTerm,
};
inline constexpr int kLensParameters = kReadoutRight;

// The parameters that a fit may move, in ascending order.
using ParameterSet = std::vector<int>;
ParameterSet Union(const ParameterSet& a, const ParameterSet& b);
ParameterSet Without(ParameterSet set, const ParameterSet& removed);

// What is expected of a parameter before any footage is seen. Its tails are heavy, so that clear
// evidence overrules it. A parameter that is not fitted rests at the mean.
struct Prior {
  double mean = 0;
  double sigma = 0;  // Zero for no expectation.
};

// `model` gives the kind of distortion; its own coefficients are ignored.
Lens LensOf(const Distortion& model, const Eigen::VectorXd& values);
void StoreLens(const Lens& lens, Eigen::VectorXd& values);

// A projection with its derivatives. It does not test the lens's domain, since a fit may pass
// through folded lenses on its way.
struct Projection {
  Pixel pixel;
  Eigen::Matrix<double, 2, 3> by_ray;
  Eigen::Matrix<double, 2, kLensParameters> by_lens;
};
std::optional<Projection> ProjectWithSlopes(const Distortion& model, const Eigen::VectorXd& values,
                                            const Ray& ray);
std::optional<Pixel> ProjectUnchecked(const Distortion& model, const Eigen::VectorXd& values,
                                      const Ray& ray);

}  // namespace plumbline::solve
