#pragma once

#include <vector>

#include "plumbline/calib/calibrate.h"
#include "plumbline/calib/solve/scene.h"

namespace plumbline::solve {

// What the user's options let a fit move, for one kind of lens.
struct Freedoms {
  ParameterSet always;
  // Each ladder's rungs are groups that are added in turn, as far as held-out footage supports.
  std::vector<std::vector<ParameterSet>> ladders;
  ParameterSet allowed;  // All of the above.
};

// Of the lens and the board; the readout is the caller's to add.
Freedoms FreedomsOf(const Scene& scene, const CalibrateOptions& options);

inline const ParameterSet kTangential = {kFirstCoefficient + 3, kFirstCoefficient + 4};
inline const ParameterSet kRational = {kFirstCoefficient + 5, kFirstCoefficient + 6,
                                       kFirstCoefficient + 7};
inline const ParameterSet kReadouts = {kReadoutRight, kReadoutDown};

inline ParameterSet Intersection(const ParameterSet& a, const ParameterSet& b) {
  return Without(a, Without(a, b));
}
inline bool Overlap(const ParameterSet& a, const ParameterSet& b) {
  return !Intersection(a, b).empty();
}

}  // namespace plumbline::solve
