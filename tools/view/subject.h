#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "plumbline/datasets/clip.h"
#include "plumbline/tools/view/options.h"

namespace plumbline::view {

// What the window is to show. It is opened first, so that bad input is refused without one.
struct Subject {
  // Throws Error.
  explicit Subject(const ViewOptions& options);

  std::vector<Reel> reels;  // None for a camera.
  // One of these two.
  std::unique_ptr<LiveFeed> feed;
  std::shared_ptr<Clip> clip;  // Of the first reel.

  std::optional<ClipFrame> first_frame;
  Profile profile;
  std::vector<std::filesystem::path> files;  // That nothing may replace.
};

}  // namespace plumbline::view
