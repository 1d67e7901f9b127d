#pragma once

#include <vector>

#include "plumbline/calib/detect/pyramid.h"

namespace plumbline::detect {

// A place that looks like two crossing edges.
struct Saddle {
  Vec2 position;
  // Unit directions of the edges. Turning clockwise from the first to the second sweeps a dark
  // square.
  Vec2 first_edge;
  Vec2 second_edge;
  float longest_square_px = 0;  // Larger squares are left to a coarser level.
  float merit = 0;
};

// A few thousand at most from one level, best first. They only seed grids, so it is enough
// that four neighbouring corners of a board are among them.
std::vector<Saddle> FindSaddles(const Pyramid& pyramid, int level);

}  // namespace plumbline::detect
