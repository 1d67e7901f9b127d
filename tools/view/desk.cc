#include "plumbline/tools/view/desk.h"

namespace plumbline::view {

ScreenBox Layout::TakeTop(double height) {
  ScreenBox strip = picture;
  strip.max().y() = picture.min().y() += height;
  return strip;
}

ScreenBox Layout::TakeBottom(double height) {
  ScreenBox strip = picture;
  strip.min().y() = picture.max().y() -= height;
  return strip;
}

Desk::Desk(const ViewOptions& view_options)
    : options(view_options), subject(options), file(options.output, subject.files) {
  if (options.output.empty() && !options.lens.profile.file.empty()) {
    file.MoveOnFrom(options.lens.profile.file.filename());
  }
}

bool Desk::Save(const Profile& profile) {
  try {
    file.Save(profile);
  } catch (const Error& error) {
    save_failure = error.what();
    notices.Warn(save_failure);
    return false;
  }
  saved = profile;
  save_failure.clear();
  notices.Tell("Saved " + file.name);
  return true;
}

void Desk::DrawNotices(const ScreenBox& picture) const {
  if (live && live->has_ended() && !live->failure().empty()) {
    DrawProblem(live->failure(), picture);
  }
  notices.Draw(picture);
}

void Desk::StartLive(std::shared_ptr<Capture> capture) {
  live.emplace(std::move(subject.feed), *subject.first_frame, std::move(capture), player, notices);
}

void Desk::StopLive() {
  if (live && !live->Stop()) has_lost_recording = true;
  live.reset();
}

}  // namespace plumbline::view
