#pragma once

#include <vector>

#include "plumbline/undistort/mesh.h"
#include "plumbline/undistort/options.h"

namespace plumbline {

// A part of a plane's output, with all the source that it reads.
struct Block {
  Rect source;
  Rect output;
};

// Cuts a plane into blocks whose two sides each fit a texture `max_side` square: several, so that
// one can travel while another is warped. False if some tile reads more than a texture holds.
[[nodiscard]] bool CutIntoBlocks(const Mesh& mesh, Interpolation interpolation, int max_side,
                                 std::vector<Block>& blocks);

}  // namespace plumbline
