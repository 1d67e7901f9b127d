#include "plumbline/tools/output_profile.h"

#include <vector>

namespace plumbline {

OutputProfile::OutputProfile(const LensOptions& options,
                             std::span<const std::filesystem::path> other_files)
    : direction_(options.warp.direction), name_(options.output_profile) {
  if (options.output_profile.empty()) return;
  std::vector kept(other_files.begin(), other_files.end());
  kept.push_back(options.profile.file);
  file_.emplace(options.output_profile, kept);
}

void OutputProfile::Commit(const Profile& camera, const IdealCamera& ideal, Corrected shutter) {
  if (!file_) return;
  if (direction_ == Direction::kDistort) return file_->Commit(ReadableJson(camera, name_));
  Profile result = IdealProfile(camera, ideal);
  if (shutter == Corrected::kAll) result.rolling_shutter = {ReadoutStatus::kGiven, Shutter{}};
  if (shutter == Corrected::kSome) result.rolling_shutter = {};
  file_->Commit(ReadableJson(result, name_));
}

}  // namespace plumbline
