#pragma once

#include "plumbline/calib/solve/fit.h"
#include "plumbline/calib/solve/readout.h"
#include "plumbline/calib/solve/screen.h"

namespace plumbline::solve {

// Adds the findings and the verdict to `quality`, whose figures must be filled in already.
void Judge(const Fit& fit, const ScreenedViews& screened, ReadoutOutcome readout, Quality& quality);

// What this share of the frame is surer than.
double UncertaintyPx(const Quality& quality, double share);

}  // namespace plumbline::solve
