#pragma once

#include <filesystem>
#include <string>

#include "plumbline/calib/corners.h"

namespace plumbline {

// Our corners file; docs/detect.md gives the format.
Observations ReadCorners(const std::filesystem::path& file);
std::string ToJson(const Observations& seen);

// mrgingham's corners.vnl. The board's size is worked out from how the corners lie; the image size
// is not in the file, and is left for the caller to set.
Observations ReadVnlCorners(const std::filesystem::path& file);

}  // namespace plumbline
