#pragma once

// Renders a board through a camera, encodes it, and calibrates from those pixels alone.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "plumbline/camera/profile.h"
#include "plumbline/render/options.h"

namespace plumbline {

struct RoundTrip {
  std::optional<Profile> recovered;
  std::string failure;       // Why there is none.
  double corner_rms_px = 0;  // From the detected corners to the true ones.
};

int FramesOfRoundTrip(const Profile& camera, ShutterMethod method);

// kMatrix films on a smooth path, and kExact on a hand-held one. The clip is left in `video`.
RoundTrip MakeRoundTrip(const Profile& camera, ShutterMethod method,
                        const std::filesystem::path& video, const std::function<void()>& on_frame);

}  // namespace plumbline
