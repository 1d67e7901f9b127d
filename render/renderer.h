#pragma once

#include <memory>
#include <string>

#include "plumbline/camera/profile.h"
#include "plumbline/render/options.h"
#include "plumbline/render/scene.h"

namespace plumbline {

// All but the colour are floats, made only on request, and aligned with the colour.
struct RenderedFrame {
  Image colour;   // RGB. Black where the lens has no answer.
  Image depth;    // Metres; infinite for the sky.
  Image normals;  // In the world's axes; zero for the sky.
  Image motion;   // In pixels: x and y to the previous frame's picture, then to the next one's.
};

// Films a scene as a profiled camera would, on an OpenGL context and a thread of its own.
//
//   Renderer renderer(MakeScene(BuiltInScene::kPoles, profile));
//   const Image picture = renderer.Render(profile, 0).colour;
//
// Keep it between frames: the camera and the options may change with each one.
class Renderer {
 public:
  // Throws Error if there is no OpenGL.
  explicit Renderer(Scene scene);
  ~Renderer();

  const Scene& scene() const;
  const std::string& device() const;

  // A profile with no readout has a global shutter. Callers on other threads wait their turn.
  RenderedFrame Render(const Profile& camera, int frame, const RenderOptions& options = {});

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace plumbline
