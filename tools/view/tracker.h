#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "plumbline/datasets/clip.h"
#include "plumbline/tools/view/correction.h"

namespace plumbline::view {

// Tracks the camera's turn through a clip on a thread of its own. It takes a passage of a few
// seconds at a time, the one on show first, so that a long clip answers as soon as a short one.
class Tracker {
 public:
  struct Status {
    int revision = 0;             // Rises when Motion() has something new.
    bool is_up_to_date = false;   // For the passage on show.
    bool has_lost_track = false;  // At the frame on show.
    std::string failure;
  };

  // `open` and `on_change` are called on the tracker's thread.
  Tracker(std::function<std::unique_ptr<Clip>()> open, std::function<void()> on_change);
  ~Tracker();

  // Says which `camera` filmed the clip, and which frame is on show. The camera has a shutter.
  Status Follow(const Profile& camera, double position_s, double time_s);
  // What is known by now, scaled to suit `shutter`. Elsewhere the camera is still.
  MotionAt Motion(const Shutter& shutter) const;

 private:
  struct Passage {
    Profile camera;
    double first_s = 0;  // In frames' times.
    double end_s = 0;
    std::vector<FrameMotion> frames;  // With a margin on each side.
    std::string failure;
  };

  void Serve();
  std::optional<int> NextPassage() const;
  Passage Track(int number, const Profile& camera);
  bool IsWanted(int number) const;

  std::function<std::unique_ptr<Clip>()> open_;
  std::function<void()> on_change_;
  std::unique_ptr<Clip> clip_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Profile> camera_;
  int on_show_ = 0;
  std::map<int, std::shared_ptr<const Passage>> passages_;
  int revision_ = 0;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace plumbline::view
