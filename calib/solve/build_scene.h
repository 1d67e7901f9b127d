#pragma once

#include <optional>
#include <span>
#include <vector>

#include "plumbline/calib/solve/board_pose.h"
#include "plumbline/calib/solve/scene.h"

namespace plumbline::solve {

// Of the corners that the lens can see.
std::vector<Bearing> BearingsOf(const Scene& scene, const Lens& lens,
                                std::span<const ShotCorner> corners);

// Both start from the camera and board of `camera`, drop its shots, and find each view's pose anew.
// Views without corners, or whose pose cannot be found, get no shot.

// A pose for each of the chosen views.
Scene StillsScene(const Scene& camera, std::span<const View> views, std::span<const int> chosen);
// A spline for each unbroken stretch of a clip, and a pose for each still.
Scene FullScene(const Scene& camera, std::span<const View> views);

}  // namespace plumbline::solve
