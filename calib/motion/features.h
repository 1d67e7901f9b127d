#pragma once

#include <memory>
#include <vector>

#include "plumbline/camera/frame_source.h"
#include "plumbline/camera/pinhole.h"

namespace plumbline::motion {

// One point of the scene in two frames.
struct Match {
  Pixel from;
  Pixel to;
};

// A frame made small and ready for tracking, with the features worth following out of it.
class Features {
 public:
  // Frames are tracked at about this many pixels, whatever their size.
  static constexpr double kWorkingPixels = 640 * 360;

  explicit Features(const Luma& luma);
  ~Features();

  // Spread evenly over the frame, so that a thing counts by its area and not by its texture.
  std::vector<Match> MatchIn(const Features& next) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace plumbline::motion
