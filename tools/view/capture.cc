#include "plumbline/tools/view/capture.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include <tbb/task_arena.h>

namespace plumbline::view {
namespace {

constexpr int kFramesPerRound = 30;

Verdict VerdictOf(const Profile& profile) { return *profile.quality->verdict; }

}  // namespace

Capture::Capture(ImageSize size, std::optional<BoardSize> board, Solver solver,
                 std::function<void()> on_round)
    : search_({.board = board}),
      solver_(std::move(solver)),
      on_round_(std::move(on_round)),
      status_{Coverage(size)},
      thread_(&Capture::SolveUntilFinished, this) {}

Capture::~Capture() {
  {
    const std::scoped_lock lock(mutex_);
    status_.is_filming = false;
    fresh_frames_ = 0;
  }
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

std::vector<Corner> Capture::Add(const Frame& frame) {
  if (!status().is_filming) return {};
  std::vector<Corner> corners = search_.Add(frame);
  const std::scoped_lock lock(mutex_);
  ++status_.frames;
  ++status_.frames_since_board;
  if (corners.empty()) return {};
  status_.frames_since_board = 0;
  status_.coverage.Add(corners);
  if (++status_.frames_with_board == kMostFrames) status_.is_filming = false;
  ++fresh_frames_;
  changed_.notify_one();
  return corners;
}

void Capture::StopFilming() {
  const std::scoped_lock lock(mutex_);
  status_.is_filming = false;
  changed_.notify_one();
}

CaptureStatus Capture::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

std::optional<Profile> Capture::Result() {
  StopFilming();
  thread_.join();
  return status().best;
}

void Capture::SolveUntilFinished() {
  // The other cores decode, search and draw.
  tbb::task_arena half_the_cores(std::max(1, tbb::this_task_arena::max_concurrency() / 2));
  for (bool is_last = false; !is_last;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return fresh_frames_ >= kFramesPerRound || !status_.is_filming; });
    is_last = !status_.is_filming;
    const bool has_news = std::exchange(fresh_frames_, 0) > 0;
    lock.unlock();
    if (has_news) is_last ? SolveOnce() : half_the_cores.execute([&] { SolveOnce(); });
    lock.lock();
    status_.is_finished = is_last;
    lock.unlock();
    on_round_();
  }
}

void Capture::SolveOnce() {
  const auto start = std::chrono::steady_clock::now();
  const int frames_used = status().frames_with_board;
  std::optional<Board> board;
  std::optional<Profile> profile;
  std::string failure;
  try {
    const Observations seen = search_.Seen();
    board = seen.board;
    profile = solver_(seen);
  } catch (const std::exception& error) {
    failure = error.what();
  }
  const std::scoped_lock lock(mutex_);
  ++status_.rounds;
  status_.frames_used = frames_used;
  status_.round_s = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  status_.board = board;
  status_.latest = profile;
  status_.failure = failure;
  const Verdict to_match = status_.best ? VerdictOf(*status_.best) : Verdict::kFair;
  if (profile && VerdictOf(*profile) <= to_match) status_.best = profile;
}

}  // namespace plumbline::view
