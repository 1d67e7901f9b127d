#include "plumbline/tools/view/subject.h"

#include <algorithm>

#include "plumbline/tools/view/lens_edit.h"

namespace plumbline::view {
namespace {

void CheckUsage(const ViewOptions& options, std::span<const Reel> reels) {
  const bool is_camera = reels.empty();
  if (is_camera) {
    if (options.inputs.size() > 1) throw UsageError("a camera must be the only input");
    return;
  }
  if (options.mode.size || !options.mode.format.empty()) {
    throw UsageError("--size and --format choose a camera's mode, and a file has its own");
  }
  if (options.mode.fps && std::ranges::any_of(reels, &Reel::is_video)) {
    throw UsageError("--fps is for a camera or for images; a video is played at its own times");
  }
  if (options.calibrates && (reels.size() > 1 || !reels.front().is_video())) {
    throw UsageError(
        "--calibrate takes a camera or one video; for more, use `plumbline calibrate`");
  }
}

}  // namespace

Subject::Subject(const ViewOptions& options) {
  if (std::ranges::none_of(options.inputs, IsCamera)) {
    reels = ListFootage(options.inputs);
    files = FootageFiles(options.inputs);
  }
  CheckUsage(options, reels);
  const bool has_profile = !options.lens.profile.file.empty();
  if (has_profile) {
    profile = LoadProfile(options.lens.profile);
    files.push_back(options.lens.profile.file);
  }

  if (reels.empty() || options.calibrates) {
    CameraMode mode = options.mode;
    if (has_profile && !mode.size && !options.lens.rescale) mode.size = profile.image_size;
    feed = std::make_unique<LiveFeed>(reels.empty() ? options.inputs.front() : reels.front().video,
                                      mode, options.recording);
    first_frame = feed->Next();
  } else {
    clip = OpenClip(reels.front(), options.mode.fps);
    first_frame = clip->Read();
  }

  if (has_profile) {
    PlanWarp(options.lens, profile, first_frame->size(), first_frame->file());
  } else {
    profile = PlainCamera(first_frame->size());
  }
}

}  // namespace plumbline::view
