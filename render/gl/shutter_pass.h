#pragma once

#include "plumbline/camera/pose.h"
#include "plumbline/render/exposure.h"
#include "plumbline/render/gl/canvas.h"
#include "plumbline/render/options.h"

namespace plumbline {

// Sets readout.glsl's uniforms, in seconds.
void SetReadout(Uniforms& uniforms, const Exposure& exposure);

// A view of one instant, with what shutter.glsl needs to move it in time.
struct StillView {
  PinholeView view;
  Exposure exposure;
  ShutterSimulation options;
  int seed_spacing = 4;
  const Layer* displacement = nullptr;
  const Layer* depth = nullptr;  // Optional for kVelocity.
  Eigen::Vector2d inverse_depth_from_stored = {1, 0};
  Eigen::Vector2d times_s = {-1, 1};  // Of the two cameras, or the two motion vectors.
  Pose start_from_picture;
  Pose end_from_picture;
  const Layer* motion = nullptr;
};

// The matrix and velocity methods.
class ShutterPass {
 public:
  explicit ShutterPass(GlCanvas& canvas) : canvas_(canvas) {}

  // Fills `rolled` from `picture`, averaging as many times over the exposure as a surface at the
  // given speed needs.
  void Apply(const StillView& still, double fastest_px_per_s, bool cubic, const Layer& picture,
             Layer& rolled);

  // For other shaders that call shutterFind: first this, and then SetUniforms.
  void ScatterSeeds(const StillView& still, double offset_s = 0);
  void SetUniforms(Uniforms& uniforms, const StillView& still, double offset_s = 0) const;
  static std::string_view MethodFile(const StillView& still) {
    return still.options.method == ShutterMethod::kMatrix ? "shutter_matrix.glsl"
                                                          : "shutter_velocity.glsl";
  }

 private:
  GlCanvas& canvas_;
  Layer seeds_{canvas_.gl, GL_RG32F};
  Layer seed_depth_{canvas_.gl, GL_DEPTH24_STENCIL8};
};

// More would cost time in proportion, for a blur that is already smooth.
inline constexpr int kMaxBlurSamples = 32;

}  // namespace plumbline
