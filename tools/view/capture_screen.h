#pragma once

#include <memory>
#include <vector>

#include "plumbline/tools/view/coach.h"
#include "plumbline/tools/view/desk.h"

namespace plumbline::view {

// Guided capture. Once nothing is left to ask for, each good calibration is saved as it is made.
class CaptureScreen {
 public:
  explicit CaptureScreen(Desk& desk);

  // Returns the window's title.
  std::string Draw(Layout layout, Keys& keys);
  void Finish() { capture_->StopFilming(); }
  std::optional<Profile> Result() { return capture_->Result(); }

  // As of the latest Draw.
  const CaptureStatus& status() const { return status_; }
  // One line on why there is no usable calibration.
  std::string Shortcoming() const;

 private:
  void StartAfresh();
  void FollowCapture();
  void SaveIfGood();
  Instruction NextInstruction();

  Desk& desk_;
  // Of earlier starts, which are kept so that dropping one never waits for its solver.
  std::vector<std::shared_ptr<Capture>> abandoned_;
  std::shared_ptr<Capture> capture_;
  CaptureStatus status_;
  std::optional<Profile> offered_;  // For saving, so that a failure is told once.
  std::string last_command_;
};

}  // namespace plumbline::view
