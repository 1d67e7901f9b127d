#pragma once

#include <filesystem>

#include "plumbline/datasets/live_feed.h"
#include "plumbline/datasets/video/libav.h"

namespace plumbline {

// Through libavdevice, and so that reading never blocks. Throws Error.
AvContainer OpenCamera(const std::filesystem::path& name, const CameraMode& mode);

}  // namespace plumbline
