#pragma once

#include <optional>
#include <span>

#include "plumbline/calib/detect/grid.h"
#include "plumbline/calib/detect/saddles.h"

namespace plumbline::detect {

// Makes one square from `seed` and its neighbours among `saddles`, then adds corners wherever the
// grid so far predicts one and the picture confirms it.
std::optional<Grid> GrowGrid(const Pyramid& pyramid, const Saddle& seed,
                             std::span<const Saddle> saddles);

}  // namespace plumbline::detect
