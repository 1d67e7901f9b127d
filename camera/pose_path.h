#pragma once

#include <functional>
#include <span>
#include <vector>

#include "plumbline/camera/readout_motion.h"
#include "plumbline/camera/trajectory_file.h"

namespace plumbline {

// The usual time between two or more poses.
double UsualStepS(std::span<const TimedPose> poses);

// A camera's rotation through time, from poses at any rate. A step between them that is over four
// times the usual one, and over 50 ms, is a gap: nothing is known there. So is a sudden jump.
class PosePath {
 public:
  // Takes two or more, at rising times.
  explicit PosePath(std::vector<TimedPose> poses);

  double first_s() const { return poses_.front().time_s; }
  double last_s() const { return poses_.back().time_s; }

  // For the frame with this timestamp. The motion fades as the frame leaves the poses' times.
  FrameMotion During(double time_s, const Shutter& shutter) const;
  // For frames at closely spaced times, wherever there is any motion.
  void ForEachMotion(const Shutter& shutter,
                     const std::function<void(const ReadoutMotion&)>& visit) const;

 private:
  std::span<const TimedPose> NearestRun(double time_s) const;

  std::vector<TimedPose> poses_;
  std::vector<size_t> run_starts_;  // Of the runs between gaps, and then the end.
};

}  // namespace plumbline
