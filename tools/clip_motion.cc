#include "plumbline/tools/clip_motion.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "plumbline/calib/motion.h"
#include "plumbline/camera/error.h"
#include "plumbline/tools/progress.h"

namespace plumbline {
namespace {

constexpr std::string_view kUntimed =
    "has no timing, which correcting the shutter needs; give --fps or --timestamps";

double UsualPeriodS(std::span<const FrameMotion> frames) {
  std::vector<double> periods_s;
  for (size_t i = 1; i < frames.size(); ++i) {
    periods_s.push_back(frames[i].time_s - frames[i - 1].time_s);
  }
  const auto middle = periods_s.begin() + std::ssize(periods_s) / 2;
  std::ranges::nth_element(periods_s, middle);
  return *middle;
}

}  // namespace

ClipMotion::ClipMotion(LensOptions lens, Profile profile, const ShutterOptions& shutter,
                       FootageOptions footage)
    : lens_(std::move(lens)),
      profile_(std::move(profile)),
      footage_(std::move(footage)),
      path_file_(shutter.trajectory) {
  if (!path_file_.empty()) path_ = LoadPosePath(shutter, ClockOriginS(footage_));
}

void ClipMotion::BeginClip(std::span<const std::filesystem::path> inputs) {
  ++clip_;
  const std::vector<Reel> reels = ListFootage(inputs);
  if (reels.size() > 1) {
    throw Error(inputs.front(),
                "images make one clip only if they are the only input; correct "
                "each folder or sequence in a run of its own");
  }
  if (path_ && clip_ > 1) {
    throw Error(inputs.front(), "a trajectory is of one clip; correct each in a run of its own");
  }
  if (reels.front().is_video() && !is_regular_file(reels.front().video)) {
    if (path_) return;
    throw Error(inputs.front(),
                "a pipe cannot be read twice, to track it and then to correct it; "
                "give a file, or --trajectory");
  }
  const auto source = OpenFootage(inputs, footage_);
  const std::optional<Frame> first = source->Next();
  if (!first->time_s) throw Error(inputs.front(), kUntimed);
  path_ ? CheckPathMeets(*source, *first) : Track(*source, *first);
}

void ClipMotion::Track(FrameSource& source, const Frame& first) {
  if (shutter().readout_ms == 0) {
    tracked_ = {{.strength = 1}};
    return;
  }
  const Profile camera = CameraFor(lens_, profile_, first.read_luma().frame_size, first.source);
  source.Rewind();
  ProgressBar bar("Tracking", source.ExpectedFrames());
  tracked_ = TrackMotion(source, camera, [&] { bar.Advance(); });
  if (tracked_.size() > 1) CheckFrameRate(first.source, UsualPeriodS(tracked_));
}

void ClipMotion::CheckFrameRate(const std::filesystem::path& clip, double period_s) {
  if (1e-3 * shutter().readout_ms > 1.05 * period_s) {
    throw Error(clip,
                fmt::format("its frames are {:.1f} ms apart, too soon for a readout of {:.1f} "
                            "ms; use a profile of this recording mode, or --readout",
                            1e3 * period_s, shutter().readout_ms));
  }
  const std::optional<double> measured_at_hz = profile_.rolling_shutter.frame_rate_hz;
  if (measured_at_hz && std::abs(*measured_at_hz * period_s - 1) > 0.05) {
    notes_.insert(
        fmt::format("the readout was measured at {:.4g} frames a second and this is "
                    "{:.4g}; another mode may have another readout, and slow motion needs "
                    "its true --fps",
                    *measured_at_hz, 1 / period_s));
  }
}

void ClipMotion::CheckPathMeets(FrameSource& source, const Frame& first) const {
  double last_s = *first.time_s;
  for (std::optional<Frame> frame = first; frame; frame = source.Next()) {
    last_s = *frame->time_s;
    if (path_->During(last_s, shutter()).strength == 1) return;
  }
  throw Error(path_file_,
              fmt::format("its poses, from {:.3f} to {:.3f} s, meet no frame of {}, from {:.3f} to "
                          "{:.3f} s; line them up with --trajectory-offset",
                          path_->first_s(), path_->last_s(), first.source, *first.time_s, last_s));
}

IdealCamera ClipMotion::Framed(const Profile& camera, const FramingOptions& options) const {
  if (path_) return FrameAlongPath(camera, options, *path_);
  IdealCamera ideal = FrameIdealCamera(camera, options);
  for (const FrameMotion& frame : tracked_) ideal = Reframed(camera, options, ideal, frame.motion);
  return ideal;
}

ReadoutMotion ClipMotion::During(const FramePlace& place) {
  if (!place.time_s) throw Error("the input", kUntimed);
  FrameMotion frame =
      path_ ? path_->During(*place.time_s, shutter()) : NearestFrame(tracked_, *place.time_s);
  const std::scoped_lock lock(mutex_);
  if (frame.strength < 1) faded_.emplace(clip_, place.index);
  if (frame.strength == 0) uncorrected_.emplace(clip_, place.index);
  return std::move(frame.motion);
}

ClipMotion::Summary ClipMotion::summary() const {
  return {!path_,
          shutter(),
          static_cast<int>(faded_.size()),
          static_cast<int>(uncorrected_.size()),
          {notes_.begin(), notes_.end()}};
}

}  // namespace plumbline
