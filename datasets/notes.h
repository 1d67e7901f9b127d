#pragma once

#include <algorithm>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace plumbline {

// What an output could not keep, in lines for a person. Each is held once, from any thread.
class Notes {
 public:
  void Add(std::string line) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::find(lines_, line) == lines_.end()) lines_.push_back(std::move(line));
  }
  std::vector<std::string> Take() { return std::move(lines_); }

 private:
  std::mutex mutex_;
  std::vector<std::string> lines_;
};

}  // namespace plumbline
