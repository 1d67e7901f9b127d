#pragma once

#include "plumbline/camera/profile.h"
#include "plumbline/render/scene.h"

namespace plumbline {

struct BoardSceneOptions {
  int columns = 9;  // Inner corners.
  int rows = 6;
  double duration_s = 4;     // Of the whole tour.
  bool is_hand_held = true;  // Or else with no tremor, and with rounder turns.
};

// A still board, and a camera that tours it: the board goes round the frame's edge and then fills
// its middle, tilting all the while, and stays wholly in view. Throws Error for a lens that has no
// answer over much of its frame.
Scene MakeBoardScene(const Profile& camera, const BoardSceneOptions& options = {});

}  // namespace plumbline
