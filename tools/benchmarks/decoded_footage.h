#pragma once

#include <optional>
#include <vector>

#include "plumbline/camera/frame_source.h"

namespace plumbline {

// Frames that are already in memory, so that a timing leaves decoding out.
class DecodedFootage : public FrameSource {
 public:
  explicit DecodedFootage(FrameSource& source) {
    while (std::optional<Frame> frame = source.Next()) {
      frame->read_luma = [luma = frame->read_luma()] { return luma; };
      frames_.push_back(*std::move(frame));
    }
    count_ = static_cast<int>(frames_.size());
  }

  // Makes it one clip of this many frames at 30 a second, played back and forth.
  void Retime(int count) {
    count_ = count;
    is_retimed_ = true;
  }

  std::optional<Frame> Next() override {
    if (next_ == count_) return std::nullopt;
    if (!is_retimed_) return frames_[next_++];
    const int last = static_cast<int>(frames_.size()) - 1;
    Frame frame = frames_[last - std::abs(next_ % (2 * last) - last)];
    frame.time_s = next_ / 30.0;
    frame.index = next_++;
    return frame;
  }
  void Rewind() override { next_ = 0; }
  std::optional<int> ExpectedFrames() const override { return count_; }

 private:
  std::vector<Frame> frames_;
  int count_ = 0;
  int next_ = 0;
  bool is_retimed_ = false;
};

}  // namespace plumbline
