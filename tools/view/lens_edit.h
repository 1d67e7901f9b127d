#pragma once

#include <optional>
#include <vector>

#include "plumbline/camera/profile.h"

namespace plumbline::view {

enum class Dial { kK1, kK2, kK3, kFocal, kReadout };

// An ideal lens with an ordinary field of view, for dialling in a look.
Profile PlainCamera(ImageSize size);

// A profile that is being changed by hand. What was measured is no longer claimed once it is.
class LensEdit {
 public:
  struct Range {
    double lowest, highest, step;
  };

  // `is_stored` is false for a calibration that no file holds yet.
  LensEdit(const Profile& opened, bool is_stored);

  const Profile& profile() const { return profile_; }
  // The focal length is fx, in pixels, and the readout is in milliseconds.
  double Get(Dial dial) const;
  // What a slider should span. Set takes more.
  Range RangeOf(Dial dial) const;
  // Ignores NaN, and holds other values to what a profile may have.
  void Set(Dial dial, double value);
  void SetDirection(ReadoutDirection direction);

  // Undo comes back to here.
  void Checkpoint();
  void Undo();
  void Reset();
  bool is_changed() const { return profile_ != opened_; }

  void MarkSaved() { saved_ = profile_; }
  bool is_unsaved() const { return saved_ ? profile_ != *saved_ : is_changed() || !is_stored_; }

 private:
  void SetShutter(const Shutter& shutter);

  Profile opened_;
  bool is_stored_;
  Profile profile_;
  std::optional<Profile> saved_;
  std::vector<Profile> history_;
};

}  // namespace plumbline::view
