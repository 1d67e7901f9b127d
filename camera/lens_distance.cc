#include "plumbline/camera/lens_distance.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <fmt/core.h>

#include "plumbline/camera/error.h"

namespace plumbline {
namespace {

struct Sample {
  Pixel pixel;
  Ray ray;  // Through the first lens.
};

Ray Turned(const Ray& ray, const Eigen::Vector3d& turn) {
  return Eigen::Quaterniond(1, turn.x() / 2, turn.y() / 2, turn.z() / 2).normalized() * ray;
}

// Gauss-Newton over the turn.
PixelDistance Align(std::vector<Sample> samples, const Lens& second) {
  constexpr double kNudgeRad = 1e-7;
  PixelDistance distance;
  for (int round = 0; round < 6; ++round) {
    Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
    Eigen::Vector3d gradient = Eigen::Vector3d::Zero();
    std::vector<double> misses_px;
    for (const auto& [pixel, ray] : samples) {
      const auto at = second.Project(ray);
      if (!at) continue;
      Eigen::Matrix<double, 2, 3> slopes;
      for (int axis = 0; axis < 3; ++axis) {
        const Ray nudged = Turned(ray, kNudgeRad * Eigen::Vector3d::Unit(axis));
        slopes.col(axis) = (second.Project(nudged).value_or(*at) - *at) / kNudgeRad;
      }
      normal += slopes.transpose() * slopes;
      gradient += slopes.transpose() * (*at - pixel);
      misses_px.push_back((*at - pixel).norm());
    }
    if (misses_px.size() < 3) throw Error("the lenses have no view in common; check the profiles");
    const Eigen::Map<Eigen::ArrayXd> misses(misses_px.data(), std::ssize(misses_px));
    distance = {std::sqrt(misses.square().mean()), misses.maxCoeff()};
    const Eigen::Vector3d turn = -normal.ldlt().solve(gradient);
    for (Sample& sample : samples) sample.ray = Turned(sample.ray, turn);
  }
  return distance;
}

bool WasMeasuredAt(const Profile& profile, const Pixel& pixel) {
  if (!profile.quality || !profile.quality->measured_radius_px) return true;
  const Pixel centre(profile.lens.pinhole().cx, profile.lens.pinhole().cy);
  return (pixel - centre).norm() <= *profile.quality->measured_radius_px;
}

}  // namespace

LensDistance CompareLenses(const Profile& first, const Profile& second) {
  const auto [width, height] = first.image_size;
  if (first.image_size != second.image_size) {
    throw Error(
        fmt::format("the profiles are for {}x{} and {}x{} pictures; compare two of one size", width,
                    height, second.image_size.width, second.image_size.height));
  }
  constexpr int kColumns = 41;
  constexpr int kRows = 31;
  std::vector<Sample> central, measured, frame;
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      const Pixel pixel(column * (width - 1.0) / (kColumns - 1),
                        row * (height - 1.0) / (kRows - 1));
      const auto ray = first.lens.Unproject(pixel);
      if (!ray || !second.lens.Project(*ray)) continue;
      frame.push_back({pixel, *ray});
      if (WasMeasuredAt(first, pixel) && WasMeasuredAt(second, pixel))
        measured.push_back(frame.back());
      if (std::hypot(2 * pixel.x() / width - 1, 2 * pixel.y() / height - 1) <= 0.8)
        central.push_back(frame.back());
    }
  }
  return {Align(central, second.lens), Align(measured, second.lens), Align(frame, second.lens),
          1 - static_cast<double>(frame.size()) / (kColumns * kRows)};
}

}  // namespace plumbline
