#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "plumbline/camera/profile.h"

namespace plumbline {

// How wide the ideal camera sees. Each keeps the profile's principal point and ratio of fx to fy.
enum class Framing {
  kCrop,  // The widest view with no empty pixel.
  kAll,   // The narrowest view that keeps every pixel.
  kSame,  // The profile's own focal lengths, as in OpenCV's undistort.
};
constexpr std::array<std::string_view, 3> NamesOf(Framing /*unused*/) {
  return {"crop", "all", "same"};
}

// A pinhole cannot reach 90 degrees, so kCrop and kAll stop when a corner is this far off the axis.
inline constexpr double kMaxFramingAngleDeg = 80;

struct FramingOptions {
  Framing framing = Framing::kCrop;
  // In place of `framing`: a centred camera with square pixels and this horizontal field of view.
  std::optional<double> fov_deg;
  std::optional<ImageSize> size;  // The profile's, if absent.
};

// The pinhole camera whose pictures undistorting makes, and distorting takes.
struct IdealCamera {
  ImageSize size;
  Pinhole pinhole;

  bool operator==(const IdealCamera&) const = default;
};

// A frame reaches half a pixel past its outermost centres.
inline bool IsInFrame(const Pixel& pixel, ImageSize size) {
  return pixel.x() >= -0.5 && pixel.x() <= size.width - 0.5 && pixel.y() >= -0.5 &&
         pixel.y() <= size.height - 0.5;
}

// Throws Error if there is no such camera.
IdealCamera FrameIdealCamera(const Profile& profile, const FramingOptions& options = {});

// For whatever measures from undistorted pictures. It keeps the readout, which a warp leaves in.
Profile IdealProfile(const Profile& profile, const IdealCamera& ideal);

}  // namespace plumbline
