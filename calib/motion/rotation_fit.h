#pragma once

#include <span>

#include "plumbline/calib/motion/step.h"
#include "plumbline/camera/trajectory.h"

namespace plumbline::motion {

// The camera's rotation through unbroken frames at `times_s`, with a step between each two. Its
// time grows with the cube of their number, so give it a few dozen.
Trajectory FitRotation(std::span<const double> times_s, std::span<const Step> steps,
                       double tracked_pixel_rad);

}  // namespace plumbline::motion
