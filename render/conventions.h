#pragma once

// The ways in which renderers store depth, motion and cameras, and their conversion to ours.

#include <array>
#include <filesystem>
#include <string_view>
#include <vector>

#include "plumbline/render/post_shutter.h"

namespace plumbline {

enum class DepthKind {
  kZ,         // Along the optical axis, of either sign.
  kDistance,  // Along each ray.
  kInverse,   // 1 / z.
  kBuffer,    // A perspective depth buffer: 0 at the near plane, and 1 at the far one.
  kReversed,  // The same, with 1 at the near plane.
};
constexpr std::array<std::string_view, 5> NamesOf(DepthKind /*unused*/) {
  return {"z", "distance", "inverse", "buffer", "reversed"};
}

struct DepthConvention {
  DepthKind kind = DepthKind::kZ;
  double near_z = 0.1;  // For the two buffers.
  double far_z = INFINITY;
};

// From one float channel. A z or distance of zero, and NaN, are the sky.
Image InverseDepthOf(ConstImageView depth, const DepthConvention& convention,
                     const Pinhole& pinhole);

enum class VectorKind {
  kBoth,      // previous - now, then next - now.
  kForward,   // next - now.
  kBackward,  // previous - now.
  kVelocity,  // now - previous.
  kBlender,   // previous - now, then now - next, with y up.
};
constexpr std::array<std::string_view, 5> NamesOf(VectorKind /*unused*/) {
  return {"both", "forward", "backward", "velocity", "blender"};
}

// The frame is 1 across and down in uv, and 2 in ndc.
enum class VectorUnit { kPixels, kUv, kNdc };
constexpr std::array<std::string_view, 3> NamesOf(VectorUnit /*unused*/) {
  return {"pixels", "uv", "ndc"};
}

struct VectorConvention {
  VectorKind kind = VectorKind::kBoth;
  VectorUnit unit = VectorUnit::kPixels;
  bool y_is_up = false;

  int channels() const { return kind == VectorKind::kBoth || kind == VectorKind::kBlender ? 4 : 2; }
};

// From floats with convention.channels(). Vectors that are not finite become zero.
Image MotionVectorsOf(ConstImageView vectors, const VectorConvention& convention, ImageSize frame);

struct NumberedCameras {
  std::optional<int> index;
  FrameCameras cameras;
  std::optional<double> readout_ms;  // That parts its start from its end, if the file says.
};

// docs/shutter-post.md gives the format. View-projection matrices must be those of `pinhole`, in a
// frame of that size. Both throw an Error that names the file and the field at fault.
std::vector<NumberedCameras> ReadCameras(const std::filesystem::path& file, const Pinhole& pinhole,
                                         ImageSize frame);
std::vector<NumberedCameras> ParseCameras(std::string_view json_text,
                                          const std::filesystem::path& file, const Pinhole& pinhole,
                                          ImageSize frame);

}  // namespace plumbline
