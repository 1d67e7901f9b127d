#pragma once

#include <optional>

#include "plumbline/calib/detect/grid.h"

namespace plumbline::detect {

// The ArUco markers in a grid's white squares, in whichever of OpenCV's dictionaries they are.
std::optional<Markers> ReadMarkers(const Pyramid& pyramid, const Grid& grid);

}  // namespace plumbline::detect
