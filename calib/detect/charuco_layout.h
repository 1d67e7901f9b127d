#pragma once

#include <optional>
#include <span>

#include "plumbline/calib/corners.h"
#include "plumbline/calib/detect/placement.h"

namespace plumbline::detect {

// If the sightings' markers agree on a ChArUco board, places them on it and returns the board.
// Sightings with too few readable markers are left unanchored.
std::optional<Board> AnchorByMarkers(std::span<Sighting> sightings);

}  // namespace plumbline::detect
