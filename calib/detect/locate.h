#pragma once

#include <optional>

#include "plumbline/calib/detect/grid.h"

namespace plumbline::detect {

// Nearer than this to the picture's border, too little of a corner shows.
inline constexpr float kBorderPx = 3;

struct Located {
  Vec2 position;
  float contrast;  // The step in brightness across its edges.
};

// Looks within a third of a square of `guess` for a corner with these axes, and with the colours
// that its label calls for. Good to a few hundredths of a square.
std::optional<Located> LocateCorner(const Pyramid& pyramid, Label label, const Vec2& guess,
                                    const Axes& axes);

}  // namespace plumbline::detect
