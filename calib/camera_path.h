#pragma once

#include <vector>

#include "plumbline/calib/calibrate.h"
#include "plumbline/camera/trajectory_file.h"

namespace plumbline {

// The camera in the board's frame, several times during each frame that the fit followed, on the
// footage's own clock. Positions are in metres if the board's squares have a size, else in squares.
// Throws Error unless the footage is one timed clip.
std::vector<TimedPose> CameraPath(const Observations& seen, const Calibration& calibration);

}  // namespace plumbline
