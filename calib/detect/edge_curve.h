#pragma once

#include <optional>

#include "plumbline/calib/detect/grid.h"

namespace plumbline::detect {

// A row or column of the grid near one corner: at t pixels along `tangent`, it lies
// slope t + bend t^2 to the side.
struct EdgeCurve {
  float slope = 0;
  float bend = 0;  // Of a parabola fitted to up to five corners.
  // What to add to the bend for the curve that passes exactly through them, and the noise in that
  // for each pixel of noise in the corners.
  float ripple = 0;
  float ripple_noise = 0;
};

// Nothing with fewer than three corners in line. `spacing_px` is roughly that of the corners.
std::optional<EdgeCurve> CurveThrough(const Grid& grid, Label label, int axis, const Vec2& tangent,
                                      float spacing_px);

}  // namespace plumbline::detect
