#pragma once

#include <vector>

#include "plumbline/calib/solve/fit.h"

namespace plumbline::solve {

enum class ReadoutOutcome {
  kNotFitted,  // Stills, or too little motion to try.
  kGlobal,
  kRolling,
  kImprecise,
  kNoClearDirection,
  kPartsDisagree,
  kLongerThanAFrame,
};

struct ReadoutJudgement {
  ReadoutOutcome outcome = ReadoutOutcome::kNotFitted;
  Parameter axis = kReadoutDown;
  double sigma_ms = 0;        // With both axes free; for a global shutter, the larger.
  double extra_sigma_ms = 0;  // For signs of error that the scatter between folds does not show.
};

// Without motion well above the noise, a readout would only be fitted to the noise.
bool MovesEnoughForReadout(const Scene& scene);

// Of a fit in which the readout was free along both axes.
ReadoutJudgement JudgeReadout(const Fit& fit);

// Refits with the readout held at each of a range of values, along either axis.
std::vector<ReadoutCost> TraceReadoutCost(const Fit& fit);

}  // namespace plumbline::solve
