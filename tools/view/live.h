#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>

#include "plumbline/datasets/live_feed.h"
#include "plumbline/tools/view/capture.h"
#include "plumbline/tools/view/notices.h"
#include "plumbline/tools/view/player.h"

namespace plumbline::view {

// Carries a feed's frames to the player, by way of a capture if there is one, on its own thread.
class Live {
 public:
  // `first` has come from `feed` already. The player and the notices must outlive this.
  Live(std::unique_ptr<LiveFeed> feed, ClipFrame first, std::shared_ptr<Capture> capture,
       Player& player, Notices& notices);
  ~Live() { Stop(); }

  // Completes any recording, and returns false if that could not be kept.
  bool Stop();

  void Replace(std::shared_ptr<Capture> capture);

  bool has_ended() const { return has_ended_; }
  // Why it has ended, unless a file has simply run out. Call only then.
  const std::string& failure() const { return failure_; }

 private:
  void Carry(std::optional<ClipFrame> frame);
  void FinishRecording();
  std::shared_ptr<Capture> capture() const;

  std::unique_ptr<LiveFeed> feed_;
  Player& player_;
  Notices& notices_;
  mutable std::mutex mutex_;
  std::shared_ptr<Capture> capture_;
  std::string failure_;
  bool has_lost_recording_ = false;
  std::atomic<bool> has_ended_ = false;
  std::atomic<bool> is_stopping_ = false;
  std::thread thread_;
};

}  // namespace plumbline::view
