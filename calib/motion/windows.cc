#include "plumbline/calib/motion/windows.h"

#include <algorithm>
#include <utility>

#include "plumbline/calib/motion/rotation_fit.h"

namespace plumbline::motion {
namespace {

constexpr int kWindowFrames = 48;
constexpr int kOverlapFrames = 5;  // On either side of a seam.

}  // namespace

WindowedFit::WindowedFit(const Profile& profile)
    : shutter_(*profile.rolling_shutter.shutter), tracked_pixel_rad_(TrackedPixelRad(profile)) {}

void WindowedFit::Add(double time_s, std::optional<Step> step) {
  // A pause in the recording hides too much motion for a spline to span.
  const bool after_pause =
      !steps_.empty() && (time_s - times_s_.back()) * static_cast<double>(steps_.size()) >
                             5 * (times_s_.back() - times_s_.front());
  if (step && !after_pause) {
    steps_.push_back(*std::move(step));
  } else if (!times_s_.empty()) {
    Break();
    breaks_.push_back(frames_.size());
  }
  times_s_.push_back(time_s);
  if (std::ssize(times_s_) < kWindowFrames) return;

  Fit(kOverlapFrames);
  constexpr int kDone = kWindowFrames - 2 * kOverlapFrames;
  times_s_.erase(times_s_.begin(), times_s_.begin() + kDone);
  steps_.erase(steps_.begin(), steps_.begin() + kDone);
  fitted_ = kOverlapFrames;
}

void WindowedFit::Fit(int spared) {
  const Trajectory path = FitRotation(times_s_, steps_, tracked_pixel_rad_);
  for (int frame = fitted_; frame < std::ssize(times_s_) - spared; ++frame) {
    const double time_s = times_s_[frame];
    const auto rotation = [&](double delay_s) {
      return path.WorldFromCamera(time_s + delay_s).rotation;
    };
    frames_.push_back({time_s, ReadoutMotion(shutter_, rotation), 1});
  }
}

void WindowedFit::Break() {
  if (!steps_.empty()) {
    Fit(0);
  } else if (!times_s_.empty()) {
    frames_.push_back({times_s_.front()});
  }
  times_s_.clear();
  steps_.clear();
  fitted_ = 0;
}

std::vector<FrameMotion> WindowedFit::Finish() && {
  Break();
  for (const size_t first_after : breaks_) {
    for (size_t away = 0; away < kFadeFrames; ++away) {
      for (const size_t frame : {first_after + away, first_after - 1 - away}) {
        if (frame >= frames_.size()) continue;
        double& strength = frames_[frame].strength;
        strength = std::min(strength, static_cast<double>(away) / kFadeFrames);
      }
    }
  }
  for (FrameMotion& frame : frames_) frame.motion = frame.motion.Scaled(frame.strength);
  return std::move(frames_);
}

}  // namespace plumbline::motion
