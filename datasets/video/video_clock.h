#pragma once

#include <cstdint>
#include <optional>

#include "plumbline/datasets/video/libav.h"

namespace plumbline {

// Marks a video that was made of untimed frames, so that no readout is ever measured from it.
inline constexpr const char* kInventedTimingComment = "Frame rate assumed by Plumbline";

// Gives each frame of a stream a rising pts and a duration, whatever its file says.
class VideoClock {
 public:
  VideoClock() = default;
  VideoClock(AVFormatContext& container, AVStream& stream);

  // False for a bare stream, whose times libav makes up.
  bool has_timing() const { return has_timing_; }
  AVRational frame_rate() const { return frame_rate_; }

  void Stamp(AVFrame& frame);
  // After a seek.
  void Restart() {
    last_pts_.reset();
    pts_offset_ = 0;
  }

 private:
  bool has_timing_ = true;
  AVRational frame_rate_{};
  int64_t usual_duration_ = 1;
  std::optional<int64_t> last_pts_;
  int64_t last_duration_ = 0;
  int64_t pts_offset_ = 0;
};

}  // namespace plumbline
