#pragma once

#include "plumbline/render/gl/canvas.h"
#include "plumbline/render/scene.h"

namespace plumbline {

// The constants that surface.glsl follows. A software driver would run both sides of a branch on a
// uniform.
std::string FeaturesOf(const Part& part, bool is_sky);

// Textures on the GPU. Each is uploaded when first used, and its pixels must outlive this.
class Materials {
 public:
  explicit Materials(const Gl& gl) : gl_(gl) {}

  // Those of surface.glsl.
  void SetUniforms(Uniforms& uniforms, const Material& material);

 private:
  GLuint TextureOf(const TextureMap& map, bool is_srgb);
  GLuint SamplerOf(const TextureMap& map);

  const Gl& gl_;
  std::map<std::pair<const std::byte*, bool>, Layer> textures_;
  std::map<std::array<int, 3>, GlSampler> samplers_;
};

}  // namespace plumbline
