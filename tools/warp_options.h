#pragma once

// The lens options that undistort, distort and points share, and the warp that they ask for.

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "plumbline/datasets/staged_file.h"
#include "plumbline/tools/command.h"
#include "plumbline/tools/profile_input.h"
#include "plumbline/undistort/warp.h"

namespace plumbline {

struct LensOptions {
  ProfileInput profile;
  WarpOptions warp;  // The command sets the direction.
  bool rescale = false;
  std::filesystem::path output_profile;
};

// -p, --framing, --fov, --size and --output-profile.
void AddFramingOptions(const Command& command, LensOptions& options);
// Those, and --interpolation, --backend and --rescale.
void AddWarpOptions(const Command& command, LensOptions& options);

// The real camera for frames of `size`. Throws an Error that names `input` and both sizes if the
// profile is not for such frames.
Profile CameraFor(const LensOptions& options, const Profile& profile, ImageSize size,
                  const std::filesystem::path& input);

// A warp, with the cameras on its two sides.
struct PlannedWarp {
  LensOptions options;
  Profile camera;  // The real one, at the size of its frames in this job.
  Warp warp;
};

// The warp for frames of `input_size`. Throws as CameraFor does.
PlannedWarp PlanWarp(const LensOptions& options, const Profile& profile, ImageSize input_size,
                     const std::filesystem::path& input);

// Labelled lines, the label 15 wide: the ideal camera, and the back end that the warp last used.
std::string Summarise(const PlannedWarp& plan);
std::string SummariseIdealCamera(const FramingOptions& options, const Profile& camera,
                                 const IdealCamera& ideal);
// The same as an object with "ideal_camera", "interpolation", "backend" and "device".
nlohmann::ordered_json SummariseAsJson(const PlannedWarp& plan);
nlohmann::ordered_json IdealCameraAsJson(const FramingOptions& options, const Profile& camera,
                                         const IdealCamera& ideal);

// The file that --output-profile names, if any. Make it before the job, so that a bad path is
// refused at once, and commit it afterwards.
class OutputProfile {
 public:
  // It may replace neither the profile nor any of `other_files`.
  explicit OutputProfile(const LensOptions& options,
                         std::span<const std::filesystem::path> other_files = {});
  // Writes the camera of the output: the ideal one after undistorting, else the real one.
  void Commit(Profile camera, const IdealCamera& ideal, bool shutter_is_corrected);

 private:
  Direction direction_;
  std::optional<StagedFile> file_;
};

}  // namespace plumbline
