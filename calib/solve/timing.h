#pragma once

#include <span>

#include "plumbline/calib/corners.h"

namespace plumbline::solve {

// What a clip's timestamps turned out to be worth.
struct ClipTiming {
  bool recorded = true;      // If not, the frames were given even times at an arbitrary rate.
  double frame_rate_hz = 0;  // The sensor's.
  int dropped = 0;
  int repeated = 0;
  double scale_sigma = 0;  // The relative doubt in the length of a second.

  bool uneven() const { return dropped + repeated > 0; }
};

// Whether all were filmed at one rate, and so presumably in one mode of the camera.
bool OneFrameRate(std::span<const ClipTiming> clips);

// Converting a clip to another frame rate drops or repeats frames, and leaves even timestamps. The
// board then seems to leap or pause. This finds the steps between sensor frames that make its
// motion smoothest, corrects the views' times, and empties the repeated ones.
ClipTiming RecoverTiming(std::span<View> clip);

}  // namespace plumbline::solve
