#pragma once

#include <optional>
#include <string>

#include "plumbline/tools/view/live.h"
#include "plumbline/tools/view/profile_file.h"
#include "plumbline/tools/view/stage.h"
#include "plumbline/tools/view/subject.h"

namespace plumbline::view {

// Where one frame's parts go.
struct Layout {
  ScreenBox picture;  // With any banner or timeline.
  ScreenBox panel;

  // These cut a strip off the picture's box, and return it.
  ScreenBox TakeTop(double height);
  ScreenBox TakeBottom(double height);
};

// What both of the window's screens work with. Threads stop before the window goes.
struct Desk {
  // Throws Error.
  explicit Desk(const ViewOptions& view_options);

  // Says how it went, and keeps any failure in `save_failure`.
  bool Save(const Profile& profile);
  // In the current pane.
  void DrawNotices(const ScreenBox& picture) const;
  void StartLive(std::shared_ptr<Capture> capture);
  void StopLive();

  const ViewOptions& options;
  Subject subject;
  ProfileFile file;
  std::optional<Profile> saved;
  std::string save_failure;
  bool has_lost_recording = false;

  Window window;
  Notices notices;
  Stage stage{window};
  Player player{Window::Wake};
  std::optional<Live> live;
};

}  // namespace plumbline::view
