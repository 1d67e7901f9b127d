#pragma once

// A rolling shutter for pictures that another renderer drew.

#include <memory>
#include <span>
#include <string>

#include "plumbline/camera/pose.h"
#include "plumbline/camera/profile.h"
#include "plumbline/render/options.h"

namespace plumbline {

// Each is world_from_camera, in the depth's unit of length.
struct FrameCameras {
  Pose start;   // When the first line is read.
  Pose middle;  // That which drew the picture.
  Pose end;
};

// What is known of the motion in a pinhole picture, which shows its frame's middle. Both images are
// floats, of the picture's size.
struct PictureMotion {
  Pinhole pinhole;
  Image
      inverse_depth;  // 1 / z, and 0 for the sky. kVelocity uses it only to tell what is in front.
  FrameCameras cameras;  // For kMatrix.
  Image vectors;  // For kVelocity: x and y to the previous frame, then to the next, in pixels.
  double frame_rate_hz = 30;  // For kVelocity.
};

// Moves each part of a pinhole picture to where it is when the camera's sensor reads it. The result
// is still a pinhole picture: distort it next.
class PostShutter {
 public:
  // Throws Error if there is no OpenGL.
  PostShutter();
  ~PostShutter();

  // `options` name kMatrix or kVelocity. Each output is like its picture, and zero where it would
  // come from beyond it. Filtering is Catmull-Rom or else bilinear. Callers on other threads wait.
  void Apply(const Profile& camera, const ShutterSimulation& options, const PictureMotion& motion,
             std::span<const ConstImageView> pictures, std::span<const ImageView> outputs,
             bool cubic = true);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace plumbline
