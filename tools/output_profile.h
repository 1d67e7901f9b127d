#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "plumbline/datasets/staged_file.h"
#include "plumbline/tools/warp_options.h"

namespace plumbline {

// In how many frames the rolling shutter was removed.
enum class Corrected { kNone, kSome, kAll };

// The file that --output-profile names, if any. Make it before the job, so that a bad path is
// refused at once, and commit it afterwards.
class OutputProfile {
 public:
  // It may replace neither the profile nor any of `other_files`.
  explicit OutputProfile(const LensOptions& options,
                         std::span<const std::filesystem::path> other_files = {});
  // Writes the camera of the output: the ideal one after undistorting, else the real one.
  void Commit(const Profile& camera, const IdealCamera& ideal, Corrected shutter);

 private:
  Direction direction_;
  std::filesystem::path name_;
  std::optional<StagedFile> file_;
};

}  // namespace plumbline
