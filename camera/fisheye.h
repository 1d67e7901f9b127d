#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <string_view>

#include <Eigen/Core>

#include "plumbline/camera/point.h"

namespace plumbline {

// An equidistant fisheye with radial distortion (Kannala and Brandt 2006, equation 6). Unlike
// OpenCV's, it also sees rays more than 90 degrees off the axis.
struct Fisheye {
  static constexpr std::string_view kName = "fisheye";
  static constexpr std::array<std::string_view, 4> kCoefficientNames = {"k1", "k2", "k3", "k4"};
  static constexpr double kMaxRayAngleRad = std::numbers::pi;

  std::array<double, 4> coefficients = {};

  // The ideal point of a ray lies in its direction, at a radius of its angle from the axis.
  template <class T>
  static std::optional<Point<T>> IdealFromRay(const T& x, const T& y, const T& z) {
    using std::atan2, std::sqrt;
    const T r2 = x * x + y * y;
    // Branch on r2: the root has an infinite slope on the axis.
    if (!(r2 > 1e-16 * z * z)) {
      if (!(z > 0.0)) return std::nullopt;
      return Point<T>{x / z, y / z};
    }
    if (!(r2 < std::numeric_limits<double>::max())) return std::nullopt;
    const T r = sqrt(r2);
    const T gain = atan2(r, z) / r;
    return Point<T>{x * gain, y * gain};
  }
  static Eigen::Vector3d RayFromIdeal(double x, double y) {
    const double angle_rad = std::sqrt(x * x + y * y);
    const double gain = angle_rad > 0 ? std::sin(angle_rad) / angle_rad : 1;
    return {x * gain, y * gain, std::cos(angle_rad)};
  }
  static double IdealRadius(double ray_angle_rad) { return ray_angle_rad; }

  template <class K, class T>
  static Point<T> Distort(const std::array<K, 4>& coefficients, const Point<T>& ideal) {
    const auto& [k1, k2, k3, k4] = coefficients;
    const auto& [x, y] = ideal;
    const T r2 = x * x + y * y;
    const T gain = 1.0 + r2 * (k1 + r2 * (k2 + r2 * (k3 + r2 * k4)));
    return {x * gain, y * gain};
  }

  bool operator==(const Fisheye&) const = default;
};

}  // namespace plumbline
