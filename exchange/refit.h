#pragma once

// Fits one lens formula to another. A fit keeps the camera's axes, and minimises the worst error.

#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plumbline/camera/profile.h"

namespace plumbline {

// A refit that misses by more than this is used only on request.
inline constexpr double kRefitLimitPx = 0.5;

// The sets of coefficients that other tools have.
enum class LensForm {
  kWithoutK3,  // k1, k2, p1, p2.
  kBrown,      // And k3.
  kRational,   // And k4 to k6.
  kFisheye,
};
bool HasForm(const Lens& lens, LensForm form);
std::string DescribeForm(LensForm form);
// The options that make `plumbline calibrate` fit it.
std::string_view CalibrateOptionsFor(LensForm form);

struct Sighting {
  Ray ray;
  Pixel pixel;
};

// A fine grid from edge to edge.
std::vector<Pixel> SampleFrame(ImageSize size);
// What the lens sees on that grid, short of its fold, out to a distance from the principal point.
std::vector<Sighting> SampleLens(const Lens& lens, ImageSize size, double radius_px = HUGE_VAL);

// An error is infinite where the form cannot see some of the rays at all.
struct Refit {
  Lens lens;
  LensForm form = LensForm::kRational;
  double worst_px = 0;        // Over the part that was fitted.
  double frame_worst_px = 0;  // Over all of the frame.
};

// Over the measured part of the frame, or all of it if the profile does not say how far that is.
Refit RefitLens(const Profile& profile, LensForm form);
Refit FitLens(std::span<const Sighting> sightings, const Pinhole& start, LensForm form);

// Brown-Conrady's formula used backwards: it takes distorted points, in focal lengths, to the
// lens's ideal ones. The error is in pixels of the distorted picture.
struct InverseFit {
  BrownConrady formula;
  double worst_px = 0;
};
InverseFit FitInverse(const Lens& lens, ImageSize size);

// Rounded up, so that it stays a bound: "0.013 px".
std::string DescribeError(double error_px);

}  // namespace plumbline
