#pragma once

#include <iosfwd>

#include "plumbline/undistort/points.h"

namespace plumbline {

// How far a map reaches beyond its frame.
struct StMapOverscan {
  double percent = 0;         // Added to the width and to the height, half on each side.
  bool keeps_source = false;  // Or else as far as it takes to keep all of the source's frame.

  bool operator==(const StMapOverscan&) const = default;
};

// For each pixel of a warp's output, where in the source it comes from. Red and green run from 0
// at the source's bottom-left corner to 1 at its top-right, and beyond; blue is 1. Where the lens
// has no answer they are -1, -1 and 0.
class StMap {
 public:
  // Throws Error if the overscan makes it too large.
  StMap(const Profile& profile, const IdealCamera& ideal, Direction direction,
        const StMapOverscan& overscan = {});

  ImageSize frame() const { return frame_; }
  // With the overscan, which lies equally on opposite sides.
  ImageSize size() const { return size_; }
  // Computes the RGB of a row of size(), counted from the top.
  Eigen::MatrixX3f Row(int y) const;

 private:
  ImageSize frame_;
  ImageSize source_;
  ImageSize size_;
  PointMap source_from_output_;
};

// As 32-bit OpenEXR. Overscan is a data window that reaches beyond the display window.
void WriteExr(const StMap& map, std::ostream& binary);

}  // namespace plumbline
