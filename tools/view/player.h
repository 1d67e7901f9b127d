#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "plumbline/calib/corners.h"
#include "plumbline/datasets/clip.h"
#include "plumbline/tools/view/correction.h"

namespace plumbline::view {

class Studio;

// One frame, before and after. Pictures are 8-bit RGBA, with pixels as stored.
struct Showing {
  std::optional<ClipFrame> frame;
  std::vector<Corner> corners;
  Image original;
  Image corrected;  // Empty without a look, or if there is a problem.
  std::optional<PlannedWarp> plan;
  std::shared_ptr<const PictureFilter> filter;  // That made the corrected picture.
  std::string problem;

  Clip::Span span;
  double duration_s = 0;  // 0 for a live picture.
  bool is_playing = false;

  // At the frame's full depth, in the format that `file` names. There must be a corrected picture.
  void SaveCorrected(const std::filesystem::path& file) const;
};

// Decodes and warps on a thread of its own, so that the window never waits. Requests return at
// once and take effect in order; only the outcome of the latest is drawn. Call from any thread.
class Player {
 public:
  // `on_change` is called on the player's thread.
  explicit Player(std::function<void()> on_change);
  ~Player();

  // A clip that moves starts playing, in a loop.
  void Open(std::function<std::shared_ptr<Clip>()> open, bool moves);
  // Instead of a clip.
  void ShowLive(ClipFrame frame, std::vector<Corner> corners);
  void SetLook(Look look);

  void TogglePlaying();
  // These two pause.
  void Seek(double position_s);
  void Step(int frames);

  // Calls `use` on the player's thread, once the requests so far have taken effect.
  void Then(std::function<void(const Showing&)> use);
  std::shared_ptr<const Showing> showing() const;

 private:
  using Clock = std::chrono::steady_clock;

  void Post(std::function<void()> request);
  void Serve();
  void Attempt(const std::function<void()>& work);
  void CatchUpWithClock();
  void FinishSeeking();
  void Refresh();
  void Correct(const ClipFrame& frame);

  std::function<void()> on_change_;

  // Of the player's thread.
  std::shared_ptr<Clip> clip_;
  std::shared_ptr<Studio> studio_;  // The clip, if it is one.
  std::optional<Look> look_;
  Showing next_;
  std::optional<double> sought_s_;
  bool needs_reading_ = false;
  bool is_stopping_ = false;
  Clock::time_point frame_due_;  // When the current frame's span began, while playing.

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::function<void()>> requests_;
  std::shared_ptr<const Showing> showing_ = std::make_shared<Showing>();
  std::thread thread_;
};

}  // namespace plumbline::view
