#pragma once

#include "plumbline/calib/calibrate.h"
#include "plumbline/calib/solve/evidence.h"

namespace plumbline::solve {

// A scene at its optimum.
struct Fit {
  Scene scene;
  ParameterSet free;
  Evidence evidence;  // For `free`, and for the next richer model of each kind.
};

// A step that gains less than this share of the cost is far inside the error bars.
inline constexpr double kFineTolerance = 2e-5;

// Fits the simplest lens and board that held-out footage supports, and with them `also`.
Fit FitSimplestModel(Scene scene, const CalibrateOptions& options, const ParameterSet& also);

// Gathers the evidence again, after the scene has changed.
void RefreshEvidence(Fit& fit, const ParameterSet& columns);

}  // namespace plumbline::solve
