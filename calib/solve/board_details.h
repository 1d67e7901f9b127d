#pragma once

#include "plumbline/calib/solve/scene.h"

namespace plumbline::solve {

// A board that is not flat tells where on it an unanchored still lies. Renumbers those that fit
// clearly better after a turn or a shift, and says whether there were any.
bool PlaceLooseStills(Scene& scene);

// Gives each corner of the board an offset of its own, for a printer's slips and for creases, if
// half of the footage predicts the other half better for it. Says whether it did.
bool FitCornerOffsets(Scene& scene);

}  // namespace plumbline::solve
