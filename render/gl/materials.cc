#include "plumbline/render/gl/materials.h"

#include <fmt/core.h>

namespace plumbline {
namespace {

constexpr std::array<const char*, Material::kMapCount> kMapNames = {
    "colour", "emission", "metalRoughness", "normal", "occlusion"};

}  // namespace

std::string FeaturesOf(const Part& part, bool is_sky) {
  const Material& material = part.material;
  const bool is_flat = part.mesh->normals.size() == 0;
  const bool has_no_faces = is_flat && part.mesh->mode < SceneMesh::kTriangles;
  std::string constants = fmt::format(
      "const bool kIsSky = {}, kIsFlat = {}, kIsUnlit = {}, kIsChecker = {}, kIsMasked = {}, "
      "kIsTranslucent = {};\n",
      is_sky, is_flat, material.is_unlit || has_no_faces, material.checker_squares.has_value(),
      material.coverage == Material::Coverage::kMask,
      material.coverage == Material::Coverage::kBlend);
  for (size_t map = 0; map < kMapNames.size(); ++map) {
    const auto& used = material.maps.at(map);
    constants +=
        fmt::format("const int {}UvSet = {};\n", kMapNames.at(map), used ? used->uv_set : -1);
  }
  return constants;
}

GLuint Materials::TextureOf(const TextureMap& map, bool is_srgb) {
  const auto [entry, is_new] =
      textures_.try_emplace({map.pixels.data, is_srgb}, gl_, is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8);
  if (is_new) {
    entry->second.Upload(map.pixels);
    gl_.GenerateMipmap(GL_TEXTURE_2D);
  }
  return entry->second.name();
}

GLuint Materials::SamplerOf(const TextureMap& map) {
  const auto [wrap_u, wrap_v] = map.wrap;
  const GLint magnifier = map.is_blocky ? GL_NEAREST : GL_LINEAR;
  const auto [entry, is_new] = samplers_.try_emplace({wrap_u, wrap_v, magnifier}, gl_);
  const GLuint name = entry->second.name();
  if (!is_new) return name;
  gl_.SamplerParameteri(name, GL_TEXTURE_WRAP_S, wrap_u);
  gl_.SamplerParameteri(name, GL_TEXTURE_WRAP_T, wrap_v);
  gl_.SamplerParameteri(name, GL_TEXTURE_MAG_FILTER, magnifier);
  gl_.SamplerParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  return name;
}

void Materials::SetUniforms(Uniforms& uniforms, const Material& material) {
  const Eigen::Vector4d colour = material.colour.cast<double>();
  const Eigen::Vector2f squares = material.checker_squares.value_or(Eigen::Vector2f::Zero());
  uniforms.Floats("colourFactor", {colour[0], colour[1], colour[2], colour[3]})
      .Floats("metalRoughnessFactor", {material.metalness, material.roughness})
      .Floats("emissionFactor", material.emission.cast<double>())
      .Floats("normalScale", {material.normal_scale})
      .Floats("occlusionStrength", {material.occlusion_strength})
      .Floats("alphaCutoff", {material.alpha_cutoff})
      .Floats("checkerSquares", {squares.x(), squares.y()});
  for (int index = 0; index < Material::kMapCount; ++index) {
    const std::optional<TextureMap>& map = material.maps.at(index);
    if (!map) continue;
    const std::string name = kMapNames.at(index);
    uniforms
        .Texture((name + "Map").c_str(), TextureOf(*map, index <= Material::kEmission),
                 SamplerOf(*map))
        .Mat3((name + "FromUv").c_str(), map->from_uv.matrix().cast<double>());
  }
}

}  // namespace plumbline
