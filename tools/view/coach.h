#pragma once

#include <optional>
#include <string>

#include "plumbline/tools/view/capture.h"

namespace plumbline::view {

// What filming has to achieve, in order.
enum class Goal { kBoard, kTilt, kCoverage, kMotion, kDone };

struct Instruction {
  Goal goal = Goal::kBoard;
  std::string command;  // A few words, to be read from behind the camera.
  std::string detail;
  std::optional<Eigen::AlignedBox2d> target;  // The pixels to bring the board to.
};

// The one thing to do next, from the findings of the latest calibration. Places are named as they
// appear in a picture of `shape`.
Instruction Coach(const CaptureStatus& status, const PictureShape& shape);

}  // namespace plumbline::view
