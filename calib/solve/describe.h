#pragma once

#include "plumbline/calib/solve/fit.h"
#include "plumbline/calib/solve/readout.h"
#include "plumbline/calib/solve/screen.h"

namespace plumbline::solve {

// A finished fit in the public terms: the profile with its error bars and verdict, and the details.
Calibration Describe(const Fit& fit, const ScreenedViews& screened, const ReadoutJudgement& readout,
                     const CalibrateOptions& options);

}  // namespace plumbline::solve
