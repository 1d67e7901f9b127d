#pragma once

#include <string>
#include <vector>

#include "plumbline/camera/profile.h"
#include "plumbline/camera/trajectory_file.h"
#include "plumbline/render/scene.h"

namespace plumbline {

struct TrueCorner {
  int column = 0;
  int row = 0;
  Pixel pixel;
};

// Where a frame shows each board's corners, worked out in doubles and each at its own line's time.
// Those that are out of the frame or face away are left out; those behind other objects are not.
std::vector<std::vector<TrueCorner>> TrueCorners(const Scene& scene, const Profile& camera,
                                                 int frame);

// Several poses for each frame, from a frame before the first to a frame after the last.
std::vector<TimedPose> TruePath(const Scene& scene, int first_frame, int frames);

// The camera, its path and the corners; docs/render.md gives the format. Its times, like the
// path's, count from `first_frame`.
std::string TruthAsJson(const Scene& scene, const Profile& camera, int first_frame, int frames);

}  // namespace plumbline
