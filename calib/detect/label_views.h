#pragma once

#include <optional>
#include <span>
#include <vector>

#include "plumbline/calib/corners.h"
#include "plumbline/calib/detect/grid.h"

namespace plumbline::detect {

// Decides which of each frame's grids is the board, what board that is, and which corner is which.
// Fills in each view's corners, or why it has none. `grids` has one entry for each view.
Board LabelViews(std::span<const std::vector<Grid>> grids, std::optional<BoardSize> stated,
                 std::span<View> views);

}  // namespace plumbline::detect
