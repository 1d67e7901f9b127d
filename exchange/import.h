#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plumbline/camera/profile.h"

namespace plumbline {

// Answers to what a file may leave open. One that contradicts the file is refused.
struct ImportOptions {
  std::string camera;               // Which of several, by its name in the file.
  std::optional<ImageSize> size;    // Where the file records none.
  std::optional<Distortion> model;  // Of four coefficients that could be either model's.
  bool force = false;               // Accept a refit that misses by over kRefitLimitPx.
};

struct Imported {
  Profile profile;
  std::string_view format;               // One of FormatNames().
  std::optional<double> refit_error_px;  // The worst, if the file's model had to be refitted.
  std::vector<std::string> notes;        // For a person: what was changed or left behind.
};

// Reads a profile or another tool's lens file, recognised by its content. Both throw an Error that
// names the file, the cause, and the option that settles it if there is one.
Imported ImportProfile(const std::filesystem::path& file, const ImportOptions& options = {});
Imported ParseLensFile(std::string_view text, const ImportOptions& options = {},
                       const std::filesystem::path& file = "lens file");

// How many cameras ImportOptions::camera can choose among: 0 or 1 where there is no choice, as in
// anything but a lens file. Reads only a regular file, and so never drains a pipe.
size_t CountCameras(const std::filesystem::path& file);

}  // namespace plumbline
