#pragma once

#include <memory>

#include "plumbline/datasets/clip.h"
#include "plumbline/render/built_in.h"
#include "plumbline/render/renderer.h"
#include "plumbline/tools/view/correction.h"

namespace plumbline::view {

// A built-in scene as a clip, which is filmed afresh for each look. To be undistorted, its frames
// are filmed through the lens and the shutter; to be distorted, by the ideal camera.
class Studio : public EvenClip {
 public:
  // Throws Error if there is no OpenGL.
  Studio(BuiltInScene which, const Look& look);

  // On the thread that reads.
  void SetLook(const Look& look) { look_ = look; }
  ClipFrame Read() override;

  // In place of a distorting warp, which could show only the camera's turn: a filter that films the
  // same moment through the lens and the shutter. It must not outlive this.
  std::shared_ptr<const PictureFilter> Refilming();
  // The true one. From any thread.
  MotionAt MotionFor(const Shutter& shutter) const;

 private:
  Studio(BuiltInScene which, Look look, Scene scene);
  Image Film(const Profile& camera, int frame);

  BuiltInScene which_;
  Look look_;
  Renderer renderer_;
};

}  // namespace plumbline::view
