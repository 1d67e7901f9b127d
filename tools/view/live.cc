#include "plumbline/tools/view/live.h"

#include <fmt/core.h>

#include "plumbline/tools/view/window.h"

namespace plumbline::view {

Live::Live(std::unique_ptr<LiveFeed> feed, ClipFrame first, std::shared_ptr<Capture> capture,
           Player& player, Notices& notices)
    : feed_(std::move(feed)),
      player_(player),
      notices_(notices),
      capture_(std::move(capture)),
      thread_(&Live::Carry, this, std::move(first)) {}

bool Live::Stop() {
  is_stopping_ = true;
  if (thread_.joinable()) thread_.join();
  return !has_lost_recording_;
}

void Live::Replace(std::shared_ptr<Capture> capture) {
  const std::scoped_lock lock(mutex_);
  capture_ = std::move(capture);
}

std::shared_ptr<Capture> Live::capture() const {
  const std::scoped_lock lock(mutex_);
  return capture_;
}

void Live::Carry(std::optional<ClipFrame> frame) {
  try {
    for (; frame && !is_stopping_; frame = feed_->Next()) {
      std::vector<Corner> corners;
      if (const std::shared_ptr<Capture> into = capture()) {
        for (const Frame& luma : frame->luma()) corners = into->Add(luma);
        if (!into->status().is_filming) FinishRecording();
      }
      player_.ShowLive(*std::move(frame), std::move(corners));
    }
  } catch (const std::exception& error) {
    failure_ = error.what();
    notices_.Warn(failure_);
  }
  has_ended_ = true;
  FinishRecording();
  Window::Wake();
}

void Live::FinishRecording() {
  try {
    if (const auto file = feed_->FinishRecording()) {
      notices_.Tell(fmt::format("Kept the footage in {}", file->string()));
    }
  } catch (const std::exception& error) {
    has_lost_recording_ = true;
    notices_.Warn(error.what());
  }
}

}  // namespace plumbline::view
