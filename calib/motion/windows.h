#pragma once

#include <optional>
#include <vector>

#include "plumbline/calib/motion/step.h"
#include "plumbline/camera/readout_motion.h"

namespace plumbline::motion {

// Fits a clip's rotation in overlapping windows as its frames arrive, and forgets their features.
// A frame's correction needs only the turn within it, so the windows need not be joined.
class WindowedFit {
 public:
  // The profile must have a shutter.
  explicit WindowedFit(const Profile& profile);

  // Without a step from the frame before, the clip is broken here.
  void Add(double time_s, std::optional<Step> step);
  std::vector<FrameMotion> Finish() &&;

 private:
  // Gives a motion to the window's frames, short of the last `spared`.
  void Fit(int spared);
  void Break();

  Shutter shutter_;
  double tracked_pixel_rad_;
  std::vector<FrameMotion> frames_;
  std::vector<size_t> breaks_;  // The frames that no step leads to, but for the first.
  // The window: the latest frames since a break. The first `fitted_` already have their motion.
  std::vector<double> times_s_;
  std::vector<Step> steps_;
  int fitted_ = 0;
};

}  // namespace plumbline::motion
