#pragma once

#include <array>
#include <deque>
#include <functional>

#include "plumbline/tools/view/window.h"

struct GLFWwindow;

namespace plumbline::view {

// Dear ImGui sees only the state of keys and buttons at each frame, so a tap or a drag within one
// slow frame would be lost. This queues a window's events, and lets them through one at a time.
class InputQueue {
 public:
  explicit InputQueue(GLFWwindow* window);
  InputQueue(const InputQueue&) = delete;
  InputQueue& operator=(const InputQueue&) = delete;

  bool empty() const { return events_.empty(); }
  // Call just before ImGui::NewFrame().
  void Deliver();

  const KeyPress& key() const { return key_; }
  bool is_asked_to_close() const { return is_asked_to_close_; }

 private:
  struct Event {
    std::function<void()> apply;
    bool is_motion = false;  // Or scrolling or typing: several in a row can share a frame.
  };

  static InputQueue& Of(GLFWwindow* window);
  void AddMotion(ImVec2 position);

  std::deque<Event> events_;
  ImVec2 mouse_;
  std::array<bool, 3> buttons_ = {};
  KeyPress key_;
  bool is_asked_to_close_ = false;
};

}  // namespace plumbline::view
