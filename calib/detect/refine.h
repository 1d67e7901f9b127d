#pragma once

#include "plumbline/calib/detect/grid.h"

namespace plumbline::detect {

// Moves each corner to its centre of point symmetry, and removes those that have none.
//
// Each of a corner's two edges is averaged along its length into two profiles, one on either side
// of the corner. Blur, gamma and glare shape both alike, so they match exactly when the corner is
// placed right. The averaging follows the curve through the neighbouring corners, which takes out
// the bias of lens distortion and of curled paper without knowing either.
void RefineCorners(const Pyramid& pyramid, Grid& grid);

}  // namespace plumbline::detect
