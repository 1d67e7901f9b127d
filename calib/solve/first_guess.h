#pragma once

#include <optional>
#include <span>

#include "plumbline/calib/calibrate.h"
#include "plumbline/calib/solve/scene.h"

namespace plumbline::solve {

// A rough camera from nothing, fitted to a spread of the views as if they were stills.
Scene GuessCamera(ImageSize size, std::span<const View> views, const CalibrateOptions& options);

// Whether the lens has barrel distortion of a fisheye's order. The fisheye model can imitate any
// other lens too, but no one expects it for their phone.
bool MayBeFisheye(const Scene& scene);

// The same scene through the other kind of lens, with that lens as like the present one as it can
// be. Nothing if the board was seen where a pinhole model cannot look.
std::optional<Scene> WithOtherModel(const Scene& scene, const CalibrateOptions& options);

}  // namespace plumbline::solve
