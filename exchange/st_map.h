#pragma once

#include "plumbline/camera/image.h"
#include "plumbline/undistort/options.h"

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
struct StMap {
  ImageSize frame;
  Image pixels;  // Float RGB, top row first. Any overscan lies equally on opposite sides.
};

// Throws Error if the overscan makes it too large.
StMap MakeStMap(const Profile& profile, const IdealCamera& ideal, Direction direction,
                const StMapOverscan& overscan = {});

}  // namespace plumbline
