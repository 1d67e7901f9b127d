#include "plumbline/tools/view/tracker.h"

#include <cmath>

#include "plumbline/calib/motion.h"

namespace plumbline::view {
namespace {

constexpr double kPassageS = 3;
constexpr double kPassageMarginS = 0.4;  // The ends of a fit are its weakest part.

struct NoLongerWanted : std::exception {};

// The frames of a clip from one position to another.
class Excerpt : public FrameSource {
 public:
  Excerpt(Clip& clip, double from_s, double to_s) : clip_(clip), from_s_(from_s), to_s_(to_s) {}

  std::optional<Frame> Next() override {
    if (fields_.empty()) {
      if (next_s_ >= to_s_) return std::nullopt;
      const Clip::Span span = clip_.Seek(next_s_);
      next_s_ = span.is_last ? to_s_ : span.end_s;
      fields_ = clip_.Read().luma();
      origin_s_ = fields_.front().time_s.value_or(0) - span.start_s;
    }
    Frame frame = fields_.front();
    fields_.erase(fields_.begin());
    return frame;
  }
  void Rewind() override {
    next_s_ = from_s_;
    fields_.clear();
  }
  std::optional<int> ExpectedFrames() const override { return std::nullopt; }

  // The frames' time at position 0, once one has been read.
  double origin_s() const { return origin_s_; }

 private:
  Clip& clip_;
  double from_s_, to_s_;
  double next_s_ = from_s_;
  double origin_s_ = 0;
  std::vector<Frame> fields_;
};

}  // namespace

Tracker::Tracker(std::function<std::unique_ptr<Clip>()> open, std::function<void()> on_change)
    : open_(std::move(open)), on_change_(std::move(on_change)), thread_(&Tracker::Serve, this) {}

Tracker::~Tracker() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

Tracker::Status Tracker::Follow(const Profile& camera, double position_s, double time_s) {
  const std::scoped_lock lock(mutex_);
  camera_ = camera;
  on_show_ = static_cast<int>((position_s + 1e-6) / kPassageS);
  changed_.notify_one();
  if (!passages_.contains(on_show_)) return {revision_};
  const Passage& passage = *passages_.at(on_show_);
  return {revision_, passage.camera == camera,
          !passage.frames.empty() && NearestFrame(passage.frames, time_s).strength == 0,
          passage.failure};
}

MotionAt Tracker::Motion(const Shutter& shutter) const {
  const std::scoped_lock lock(mutex_);
  return [shutter, passages = passages_](double time_s) {
    for (const auto& [number, passage] : passages) {
      const Shutter& tracked = *passage->camera.rolling_shutter.shutter;
      if (time_s < passage->first_s || time_s >= passage->end_s) continue;
      if (tracked.direction != shutter.direction) break;
      return NearestFrame(passage->frames, time_s)
          .motion.Scaled(shutter.readout_ms / tracked.readout_ms);
    }
    return ReadoutMotion();
  };
}

// A camera that changes meanwhile does not interrupt a passage, or a slider in motion would never
// have an effect.
void Tracker::Serve() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] { return is_stopping_ || NextPassage(); });
    if (is_stopping_) return;
    const int number = *NextPassage();
    const Profile camera = *camera_;
    lock.unlock();
    std::shared_ptr<const Passage> passage;
    try {
      passage = std::make_shared<Passage>(Track(number, camera));
    } catch (const NoLongerWanted&) {
      passage = nullptr;
    } catch (const std::exception& error) {
      passage = std::make_shared<Passage>(Passage{.camera = camera, .failure = error.what()});
    }
    lock.lock();
    if (!passage) continue;
    passages_[number] = passage;
    ++revision_;
    on_change_();
  }
}

std::optional<int> Tracker::NextPassage() const {
  if (!camera_) return std::nullopt;
  for (const int number : {on_show_, on_show_ + 1}) {
    if (!passages_.contains(number) || passages_.at(number)->camera != camera_) return number;
  }
  return std::nullopt;
}

Tracker::Passage Tracker::Track(int number, const Profile& camera) {
  if (!clip_) clip_ = open_();
  const double from_s = number * kPassageS;
  Excerpt excerpt(*clip_, from_s - kPassageMarginS, from_s + kPassageS + kPassageMarginS);
  std::vector<FrameMotion> frames = TrackMotion(excerpt, camera, [&] {
    if (!IsWanted(number)) throw NoLongerWanted();
  });
  const double first_s = excerpt.origin_s() + from_s - 1e-6;
  return {camera, first_s, first_s + kPassageS, std::move(frames)};
}

// One that playing has just left is finished, since otherwise a slow machine would finish none.
bool Tracker::IsWanted(int number) const {
  const std::scoped_lock lock(mutex_);
  return !is_stopping_ && std::abs(number - on_show_) <= 2;
}

}  // namespace plumbline::view
