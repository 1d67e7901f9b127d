#pragma once

#include <algorithm>
#include <functional>

#include "plumbline/render/gl/scene_pass.h"
#include "plumbline/render/gl/shutter_pass.h"

namespace plumbline {

// Along each side. Multisampling gives each texel four samples, except in a draft.
inline double TexelsPerPixel(int supersampling) { return std::max(supersampling / 2.0, 1.0); }

// One tile of one frame.
struct Shot {
  const Lens& lens;
  const ViewTile& tile;
  const Layer& lens_map;
  double time_s;
  Exposure exposure;
  const RenderOptions& options;

  bool is_draft() const { return options.supersampling == 1; }
  double texels_per_px() const { return TexelsPerPixel(options.supersampling); }
};

// Draws a scene's views, and gathers them into a tile's pixels through the shutter and the lens.
class Film {
 public:
  // The scene must outlive it.
  Film(GlCanvas& canvas, const Scene& scene)
      : canvas_(canvas), scene_(scene), scene_pass_(canvas, scene), shutter_pass_(canvas) {}

  // Returns linear light, multiplied by its alpha.
  const Layer& Expose(const Shot& shot);

  // After Expose: calls `draw` with measure.frag in use, until every pixel has been covered. Motion
  // leads to the frame that lies `step_s` away.
  void Measure(const Shot& shot, double step_s, const std::function<void()>& draw);

 private:
  struct Speeds {
    double surface_px_per_s = 0;  // The fastest. The sky does not count, as it has no detail.
    Eigen::Vector2d texels_per_s = {0, 0};  // The fastest of all, along each axis.
  };

  Moment MomentAt(double time_s) const { return {scene_.world_from_camera(time_s), time_s}; }
  void DrawDepth(ImageSize size);
  void DrawGBuffer(const Shot& shot, Layer& motion, ImageSize size);
  void DrawColour(const Shot& shot);
  Speeds FindSpeeds(const Shot& shot);
  void DescribeStill(const Shot& shot, const Eigen::Vector2i& overscan);
  Uniforms UseOnTile(const Shot& shot, GlCanvas::Files files, const std::string& constants = "");
  void GatherSlice(const Shot& shot, double offset_s, double spacing_s);
  void GatherSlices(const Shot& shot);
  void GatherStill(const Shot& shot);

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
  SampledTarget samples_{gl_};
  Layer colour_{gl_, GL_RGBA16F, GL_LINEAR};
  Layer gathered_{gl_, GL_RGBA32F};

  // Of the latest shot.
  Speeds speeds_;
  StillView still_;
};

}  // namespace plumbline
