#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "plumbline/camera/brown_conrady.h"
#include "plumbline/camera/fisheye.h"
#include "plumbline/camera/pinhole.h"

namespace plumbline {

// Every lens model. Files, options and tests derive from this list.
using Distortion = std::variant<BrownConrady, Fisheye>;

// Each model, with all coefficients zero.
std::span<const Distortion> AllModels();
std::string_view ModelName(const Distortion& distortion);
std::span<const std::string_view> CoefficientNames(const Distortion& distortion);
std::span<const double> Coefficients(const Distortion& distortion);
std::span<double> Coefficients(Distortion& distortion);

// Maps rays to pixels and back. Its domain is the region around the axis where the distortion's
// Jacobian determinant and rational denominator stay positive; beyond it there is no answer.
class Lens {
 public:
  Lens() : Lens(Pinhole{}, BrownConrady{}) {}
  Lens(const Pinhole& pinhole, const Distortion& distortion);

  const Pinhole& pinhole() const { return pinhole_; }
  const Distortion& distortion() const { return distortion_; }
  // An ideal point is in the domain if it is within this radius and the lens does not fold there.
  double domain_radius() const { return domain_radius_; }

  [[nodiscard]] std::optional<Pixel> Project(const Ray& ray) const;
  // A ray of unit length.
  [[nodiscard]] std::optional<Ray> Unproject(const Pixel& pixel) const;
  // The same for many pixels, several times faster. Rays without an answer are NaN.
  void Unproject(std::span<const Pixel> pixels, std::span<Ray> rays) const;

  bool operator==(const Lens&) const = default;

 private:
  Pinhole pinhole_;
  Distortion distortion_;
  double domain_radius_ = 0;
  double fold_free_radius_ = 0;  // Within it, no point needs the test for a fold.
};

}  // namespace plumbline
