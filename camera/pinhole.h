#pragma once

#include <Eigen/Core>

namespace plumbline {

// (0, 0) is the centre of the top-left pixel.
using Pixel = Eigen::Vector2d;
// A direction in the camera's frame: x right, y down, z forward.
using Ray = Eigen::Vector3d;

// Focal lengths and principal point, in pixels. Normalised coordinates are in focal lengths from
// the principal point.
struct Pinhole {
  double fx = 1;
  double fy = 1;
  double cx = 0;
  double cy = 0;

  Pixel PixelFromNormalised(double x, double y) const { return {fx * x + cx, fy * y + cy}; }
  Eigen::Vector2d NormalisedFromPixel(const Pixel& pixel) const {
    return {(pixel.x() - cx) / fx, (pixel.y() - cy) / fy};
  }
  bool operator==(const Pinhole&) const = default;
};

}  // namespace plumbline
