#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string_view>

#include <Eigen/Core>

#include "plumbline/camera/point.h"

namespace plumbline {

// A pinhole with radial and tangential distortion (Brown 1966), with OpenCV's rational extension.
struct BrownConrady {
  static constexpr std::string_view kName = "brown_conrady";
  static constexpr std::array<std::string_view, 8> kCoefficientNames = {"k1", "k2", "k3", "p1",
                                                                        "p2", "k4", "k5", "k6"};
  static constexpr double kMaxRayAngleRad = 1.5697963267948966;  // 1 mrad short of a right angle.

  std::array<double, 8> coefficients = {};

  // The ideal point of a ray is where it meets the plane z = 1.
  template <class T>
  static std::optional<Point<T>> IdealFromRay(const T& x, const T& y, const T& z) {
    if (!(z > 0.0)) return std::nullopt;
    const T inverse_z = 1.0 / z;
    return Point<T>{x * inverse_z, y * inverse_z};
  }
  static Eigen::Vector3d RayFromIdeal(double x, double y) {
    return Eigen::Vector3d(x, y, 1).normalized();
  }
  static double IdealRadius(double ray_angle_rad) { return std::tan(ray_angle_rad); }

  template <class K, class T>
  static T Denominator(const std::array<K, 8>& coefficients, const T& r2) {
    const auto& [k1, k2, k3, p1, p2, k4, k5, k6] = coefficients;
    return 1.0 + r2 * (k4 + r2 * (k5 + r2 * k6));
  }

  template <class K, class T>
  static Point<T> Distort(const std::array<K, 8>& coefficients, const Point<T>& ideal) {
    const auto& [k1, k2, k3, p1, p2, k4, k5, k6] = coefficients;
    const auto& [x, y] = ideal;
    const T r2 = x * x + y * y;
    const T radial = (1.0 + r2 * (k1 + r2 * (k2 + r2 * k3))) / Denominator(coefficients, r2);
    // x' = x radial + 2 p1 x y + p2 (r2 + 2 x x), and likewise y', with the common factor drawn
    // out.
    const T gain = radial + 2.0 * (p2 * x + p1 * y);
    return {x * gain + p2 * r2, y * gain + p1 * r2};
  }

  bool operator==(const BrownConrady&) const = default;
};

}  // namespace plumbline
