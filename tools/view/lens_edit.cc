#include "plumbline/tools/view/lens_edit.h"

#include <algorithm>
#include <cmath>

namespace plumbline::view {
namespace {

double ValueOf(const Profile& profile, Dial dial) {
  if (dial == Dial::kFocal) return profile.lens.pinhole().fx;
  if (dial == Dial::kReadout) return profile.rolling_shutter.OrGlobal().readout_ms;
  // Every model's first three are k1 to k3.
  return Coefficients(profile.lens.distortion())[static_cast<size_t>(dial)];
}

}  // namespace

Profile PlainCamera(ImageSize size) {
  const double focal_px = 0.75 * std::max(size.width, size.height);  // 67 degrees across.
  return {size, Lens({focal_px, focal_px, (size.width - 1) / 2.0, (size.height - 1) / 2.0},
                     BrownConrady{})};
}

LensEdit::LensEdit(const Profile& opened, bool is_stored)
    : opened_(opened), is_stored_(is_stored), profile_(opened) {}

double LensEdit::Get(Dial dial) const { return ValueOf(profile_, dial); }

LensEdit::Range LensEdit::RangeOf(Dial dial) const {
  const double opened = ValueOf(opened_, dial);
  if (dial == Dial::kFocal) return {opened / 3, opened * 3, opened / 100};
  if (dial == Dial::kReadout) return {0, std::max(50.0, 2 * opened), 1};
  const double reach = std::max(dial == Dial::kK1 ? 0.6 : 1.0, 2 * std::abs(opened));
  return {-reach, reach, 0.01};
}

void LensEdit::Set(Dial dial, double value) {
  if (std::isnan(value) || value == Get(dial)) return;
  if (dial == Dial::kReadout) {
    return SetShutter({std::clamp(value, 0.0, 1e3), profile_.rolling_shutter.OrGlobal().direction});
  }
  Pinhole pinhole = profile_.lens.pinhole();
  Distortion distortion = profile_.lens.distortion();
  if (dial == Dial::kFocal) {
    const Pinhole& opened = opened_.lens.pinhole();
    pinhole.fx = std::clamp(value, 1.0, 1e7);
    pinhole.fy = opened.fy * (pinhole.fx / opened.fx);
  } else {
    Coefficients(distortion)[static_cast<size_t>(dial)] = std::clamp(value, -1e4, 1e4);
  }
  profile_.lens = Lens(pinhole, distortion);
  profile_.quality = profile_.lens == opened_.lens ? opened_.quality : std::nullopt;
}

void LensEdit::SetDirection(ReadoutDirection direction) {
  const std::optional<Shutter>& shutter = profile_.rolling_shutter.shutter;
  if (shutter && shutter->direction != direction) SetShutter({shutter->readout_ms, direction});
}

void LensEdit::SetShutter(const Shutter& shutter) {
  const RollingShutter& opened = opened_.rolling_shutter;
  profile_.rolling_shutter =
      shutter == opened.shutter ? opened : RollingShutter{ReadoutStatus::kGiven, shutter};
}

void LensEdit::Checkpoint() {
  if (history_.empty() || history_.back() != profile_) history_.push_back(profile_);
}

void LensEdit::Undo() {
  if (!history_.empty() && history_.back() == profile_) history_.pop_back();
  if (history_.empty()) return;
  profile_ = history_.back();
  history_.pop_back();
}

void LensEdit::Reset() {
  Checkpoint();
  profile_ = opened_;
}

}  // namespace plumbline::view
