#pragma once

#include "plumbline/calib/solve/fit.h"

namespace plumbline::solve {

// A stabiliser slides the frame over the lens's image, which no turn of the camera quite imitates.
// True if a slide for each frame explains much of what is left.
bool LooksStabilised(const Fit& fit);

}  // namespace plumbline::solve
