#pragma once

#include <span>

#include "plumbline/calib/solve/scene.h"

namespace plumbline::solve {

// Errors are shared by neighbouring frames of a clip, by photos from one place, and by neighbouring
// corners of a picture. So folds are runs of distinct shots or, if there are too few for that,
// patches of the board.
void AssignFolds(Scene& scene, std::span<const View> views);

}  // namespace plumbline::solve
