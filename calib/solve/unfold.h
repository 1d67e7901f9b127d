#pragma once

#include "plumbline/calib/solve/scene.h"

namespace plumbline::solve {

// Whether some pixel of the frame has no ray.
bool FoldsInFrame(const Scene& scene);

// Where no corner was seen, a polynomial is free to turn back on itself. If it does, this refits
// with guides that continue its curve straight on, as loosely as will do. Says whether it refitted.
bool Unfold(Scene& scene, const ParameterSet& free);

}  // namespace plumbline::solve
