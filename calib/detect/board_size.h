#pragma once

#include <optional>
#include <span>

#include "plumbline/calib/corners.h"
#include "plumbline/calib/detect/tracks.h"

namespace plumbline::detect {

// The size that the footage supports, with the longer side as columns. People miscount, so a stated
// size matters only if the board is never seen whole; an Error says if it is too small even then.
Board InferBoard(std::span<const Track> tracks, std::optional<BoardSize> stated);

}  // namespace plumbline::detect
