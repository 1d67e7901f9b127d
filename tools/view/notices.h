#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "plumbline/tools/view/viewport.h"

namespace plumbline::view {

// What has just happened: shown over the picture for a while, and written to standard error.
class Notices {
 public:
  // From any thread.
  void Tell(const std::string& text) { Post(text, false); }
  void Warn(const std::string& text) { Post(text, true); }

  // In the current pane.
  void Draw(const ScreenBox& stage) const;

 private:
  void Post(const std::string& text, bool is_warning);

  mutable std::mutex mutex_;
  std::string text_;
  bool is_warning_ = false;
  std::chrono::steady_clock::time_point until_;
};

}  // namespace plumbline::view
