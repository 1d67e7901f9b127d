#include "plumbline/tools/view/input.h"

#include <algorithm>
#include <cfloat>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>

namespace plumbline::view {
namespace {

constexpr auto kNamedKeys =
    std::to_array<std::pair<int, const char*>>({{GLFW_KEY_SPACE, "Space"},
                                                {GLFW_KEY_ENTER, "Enter"},
                                                {GLFW_KEY_KP_ENTER, "Enter"},
                                                {GLFW_KEY_ESCAPE, "Esc"},
                                                {GLFW_KEY_LEFT, "Left"},
                                                {GLFW_KEY_RIGHT, "Right"},
                                                {GLFW_KEY_UP, "Up"},
                                                {GLFW_KEY_DOWN, "Down"},
                                                {GLFW_KEY_HOME, "Home"},
                                                {GLFW_KEY_END, "End"},
                                                {GLFW_KEY_PAGE_UP, "PgUp"},
                                                {GLFW_KEY_PAGE_DOWN, "PgDn"}});

// Letters go by the keyboard's layout if it is a Latin one, and else by their place, as digits do.
std::string NameOfKey(int key, int scancode) {
  for (const auto& [named, name] : kNamedKeys) {
    if (named == key) return name;
  }
  const char* const printed = glfwGetKeyName(key, scancode);
  const char sign = printed != nullptr ? printed[0] : '\0';
  if (sign >= 'a' && sign <= 'z') return {static_cast<char>(sign - 'a' + 'A')};
  if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) return {static_cast<char>(key)};
  if (sign == '=') return "+";
  if (sign >= '!' && sign <= '~') return {sign};
  return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? std::string{static_cast<char>(key)} : "";
}

}  // namespace

InputQueue& InputQueue::Of(GLFWwindow* window) {
  return *static_cast<InputQueue*>(glfwGetWindowUserPointer(window));
}

InputQueue::InputQueue(GLFWwindow* window) : mouse_(-FLT_MAX, -FLT_MAX) {
  glfwSetWindowUserPointer(window, this);
  glfwSetCursorPosCallback(window, [](GLFWwindow* from, double x, double y) {
    Of(from).AddMotion({static_cast<float>(x), static_cast<float>(y)});
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int /*mods*/) {
    InputQueue& self = Of(from);
    if (button >= std::ssize(self.buttons_)) return;
    self.events_.push_back({[=, &self] { self.buttons_.at(button) = action == GLFW_PRESS; }});
  });
  glfwSetScrollCallback(window, [](GLFWwindow* from, double x, double y) {
    Of(from).events_.push_back({[=] { ImGui_ImplGlfw_ScrollCallback(from, x, y); }, true});
  });
  glfwSetCharCallback(window, [](GLFWwindow* from, unsigned character) {
    Of(from).events_.push_back({[=] { ImGui_ImplGlfw_CharCallback(from, character); }, true});
  });
  glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int scancode, int action, int mods) {
    InputQueue& self = Of(from);
    // A held key must stop acting when it is let go.
    if (action == GLFW_REPEAT && self.events_.size() > 1) return;
    self.events_.push_back({[=, &self] {
      ImGui_ImplGlfw_KeyCallback(from, key, scancode, action, mods);
      // Only a text field stays active with no button held. WantTextInput says so two frames late.
      const bool is_typing = ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown();
      if (action == GLFW_RELEASE || (mods & GLFW_MOD_ALT) != 0 || is_typing) return;
      self.key_ = {NameOfKey(key, scancode), (mods & GLFW_MOD_SHIFT) != 0};
    }});
  });
  glfwSetWindowCloseCallback(window, [](GLFWwindow* from) {
    Of(from).events_.push_back({[from] { Of(from).is_asked_to_close_ = true; }});
  });
}

void InputQueue::AddMotion(ImVec2 position) {
  events_.push_back({[this, position] { mouse_ = position; }, true});
}

void InputQueue::Deliver() {
  key_ = {};
  is_asked_to_close_ = false;
  // Either a run of motion or one other event, so that a drag has arrived before it is let go.
  for (bool is_first = true; !events_.empty(); is_first = false) {
    const Event event = events_.front();
    if (!is_first && !event.is_motion) break;
    events_.pop_front();
    event.apply();
    if (!event.is_motion) break;
  }
  ImGuiIO& io = ImGui::GetIO();
  io.MousePos = mouse_;
  std::ranges::copy(buttons_, io.MouseDown);
}

}  // namespace plumbline::view
