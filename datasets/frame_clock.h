#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plumbline/datasets/footage.h"

namespace plumbline {

// The timing that the user gave, as a frame rate or a file of times.
class FrameClock {
 public:
  explicit FrameClock(const FootageOptions& options);

  bool is_set() const { return fps_ || !times_.empty(); }
  std::optional<double> fps() const { return fps_; }
  // The usual time from one frame to the next.
  double step_s() const { return step_s_; }

  // `index` counts the frames of all inputs, and `step` is the frame's place in its own clip.
  // Throws Error for a frame that the file of times does not list.
  double TimeS(int index, int step, const std::filesystem::path& source) const;
  // Throws Error if times without names are left over, since then none can be trusted to match.
  void CheckFrameCount(int frames) const;

 private:
  std::optional<double> fps_;
  std::filesystem::path file_;
  std::vector<Timestamp> times_;
  std::map<std::string, int64_t> time_ns_by_name_;
  double step_s_ = 0;
};

}  // namespace plumbline
