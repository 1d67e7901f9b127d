#pragma once

#include <functional>

#include "plumbline/render/gl/scene_pass.h"
#include "plumbline/render/gl/shutter_pass.h"

namespace plumbline {

// One tile of one frame.
struct Shot {
  const Lens& lens;
  const ViewTile& tile;
  double time_s;
  Exposure exposure;
  const RenderOptions& options;
};

// Gathers a tile's light and its G-buffer, through the shutter but not yet through the lens.
class Film {
 public:
  // The scene must outlive it.
  Film(GlCanvas& canvas, const Scene& scene)
      : canvas_(canvas), scene_(scene), scene_pass_(canvas, scene), shutter_pass_(canvas) {}

  // Returns linear light in the shot's view, multiplied by its alpha.
  const Layer& Expose(const Shot& shot);
  // How far that view has grown on each side.
  const Eigen::Vector2i& overscan() const { return overscan_; }

  // After Expose: fills the G-buffer, with motion to the frame that lies `step_s` away, and returns
  // measure.frag in use, with all set but the tile's uniforms.
  Uniforms Measure(const Shot& shot, double step_s);

 private:
  // Evenly spaced times, from `reach_s` before the timestamp until as long after.
  struct Slices {
    double reach_s;
    int intervals;

    double spacing_s() const { return 2 * reach_s / intervals; }
  };

  Moment MomentAt(double time_s) const { return {scene_.world_from_camera(time_s), time_s}; }
  StillView Describe(const Shot& shot, const PinholeView& view) const;
  void DrawDepthAfresh(ImageSize size);
  void DrawGBuffer(const Shot& shot, Layer& motion, ImageSize size);
  void DrawColour(ImageSize size);
  Eigen::Vector2d FastestTexelsPerS(const Shot& shot);
  double fastest_px_per_s(const Shot& shot) const {
    return fastest_texels_per_s_.norm() / shot.options.supersampling;
  }
  Uniforms UseSliceShader(const Shot& shot, bool masks_only, double offset_s, double within_s);
  void ForEachSlice(const Shot& shot, Slices slices, double within_s,
                    const std::function<void(double offset_s)>& draw);
  void ExposeSlices(const Shot& shot);
  void ExposeStill(const Shot& shot);

  GlCanvas& canvas_;
  const Gl& gl_ = canvas_.gl;
  const Scene& scene_;
  ScenePass scene_pass_;
  ShutterPass shutter_pass_;

  Layer depth_{gl_, GL_DEPTH24_STENCIL8};
  Layer surfaces_{gl_, GL_RGBA8};
  Layer motion_{gl_, GL_RGBA32F};  // Half floats step by 0.03 at 32 texels.
  Layer flow_{gl_, GL_RGBA32F};    // Takes its place for Measure.
  Layer displacement_{gl_, GL_RG32F};
  Layer colour_{gl_, GL_RGBA16F, GL_LINEAR};
  Layer gathered_{gl_, GL_RGBA32F, GL_LINEAR};

  // Of the latest shot.
  Eigen::Vector2d fastest_texels_per_s_ = Eigen::Vector2d::Zero();
  Eigen::Vector2i overscan_ = Eigen::Vector2i::Zero();
  StillView still_;
  std::optional<Moment> still_moment_;  // Absent if it was sliced.
};

}  // namespace plumbline
