#pragma once

#include <string>
#include <vector>

#include "plumbline/tools/view/window.h"

namespace plumbline::view {

// For a key that goes round `count` choices.
template <class Enum>
Enum Following(Enum choice, int count) {
  return static_cast<Enum>((static_cast<int>(choice) + 1) % count);
}

// One frame's keys. Asking about a key also lists it on screen, so the list is always right.
class Keys {
 public:
  explicit Keys(KeyPress press) : press_(std::move(press)) {}

  bool Pressed(const char* name, const char* help);
  // -1 for the first, 1 for the second, or 0.
  int Either(const char* first, const char* second, const char* help);
  // Counted from 0, of the keys from "1" to `count`; or -1.
  int Digit(int count, const char* help);
  bool shift() const { return press_.shift; }

  // Draws the list in rows across the current pane, and returns the height that it needs.
  float Draw() const;

 private:
  struct Entry {
    std::vector<std::string> caps;
    const char* help;
  };

  KeyPress press_;
  std::vector<Entry> entries_;
};

}  // namespace plumbline::view
