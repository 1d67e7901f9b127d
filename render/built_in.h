#pragma once

#include <array>
#include <string_view>

#include "plumbline/camera/profile.h"
#include "plumbline/render/options.h"
#include "plumbline/render/scene.h"

namespace plumbline {

enum class BuiltInScene {
  kBoard,      // A 9x6 checkerboard, on a hand-held path that calibrates well.
  kPoles,      // A steady pan past upright poles, before walls that can be tracked.
  kPropeller,  // A spinning object, and a still camera.
};
constexpr std::array<std::string_view, 3> NamesOf(BuiltInScene /*unused*/) {
  return {"board", "poles", "propeller"};
}

// Staged to suit the camera's field of view, at its frame rate or else 30 a second.
Scene MakeScene(BuiltInScene which, const Profile& camera);

// One RGB frame. For more, or for a lens that changes, keep a Renderer.
Image RenderBuiltIn(BuiltInScene which, const Profile& camera, int frame = 0,
                    const RenderOptions& options = {});

}  // namespace plumbline
