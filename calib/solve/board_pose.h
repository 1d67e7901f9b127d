#pragma once

#include <optional>
#include <span>

#include "plumbline/camera/pinhole.h"
#include "plumbline/camera/pose.h"

namespace plumbline::solve {

// A point of the board, and the unit ray along which it was seen.
struct Bearing {
  Eigen::Vector3d point;
  Ray ray;
};

struct PoseFit {
  Pose board_from_camera;
  double miss_rad = 0;  // The mean angle by which the best four fifths of the rays miss.
};

// From the homography of a nearly flat board, then refined. Rays may point sideways or backwards,
// as a fisheye's do, and a few may be wrong.
std::optional<PoseFit> FindBoardPose(std::span<const Bearing> bearings);

}  // namespace plumbline::solve
