#pragma once

#include "plumbline/calib/calibrate.h"

namespace plumbline::solve {

// A lens or focal length that was given may be wrong, and the fit would then bend the board to suit
// it. Lowers the verdict of `held` if `unconstrained`, from the same footage, contradicts it.
void CrossCheck(Profile& held, const Profile& unconstrained);

}  // namespace plumbline::solve
