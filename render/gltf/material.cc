#include <fmt/core.h>

#include "plumbline/render/asset.h"
#include "plumbline/render/gltf/document.h"
#include "plumbline/render/scene_tally.h"

namespace plumbline {
namespace {

// A number among an extension's properties, or one of a list there.
double ExtensionNumber(const tinygltf::ExtensionMap& extensions, const std::string& extension,
                       const std::string& property, double fallback, int item = 0) {
  const auto found = extensions.find(extension);
  if (found == extensions.end() || !found->second.Has(property)) return fallback;
  const tinygltf::Value& value = found->second.Get(property);
  const tinygltf::Value& number = value.IsArray() ? value.Get(item) : value;
  return number.IsNumber() ? number.GetNumberAsDouble() : fallback;
}

}  // namespace

// Empty if its file is missing.
std::string_view GltfDocument::BytesOfImage(int index) const {
  const tinygltf::Image& image = At(model_.images, index, "image");
  if (image.bufferView >= 0) return BytesOfView(image.bufferView);
  return {reinterpret_cast<const char*>(image.image.data()), image.image.size()};
}

std::string GltfDocument::NameOfImage(int index) const {
  const std::string& uri = model_.images[index].uri;
  return uri.empty() ? fmt::format("image {}", index) : fmt::format("{:.200}", uri);
}

// Before the first is decoded. One that is unreadable matters only if a material needs it.
void GltfDocument::CheckTextureSizes() const {
  SceneTally tally(file_);
  for (int image = 0; image < std::ssize(model_.images); ++image) {
    tally.AddTexture(TextureSize(BytesOfImage(image)).value_or(ImageSize{}));
  }
}

Image GltfDocument::ReadPixels(int image) {
  if (pixels_.contains(image)) return pixels_.at(image);
  const std::string_view bytes = BytesOfImage(image);
  if (bytes.empty()) {
    Refuse(fmt::format("its texture {} is missing", NameOfImage(image)), "put it beside the model");
  }
  return pixels_[image] =
             DecodeTexture(bytes, fmt::format("{}: {}", file_.string(), NameOfImage(image)));
}

template <class Info>
std::optional<TextureMap> GltfDocument::ReadMap(const Info& info) {
  if (info.index == -1) return std::nullopt;
  const tinygltf::Texture& texture = At(model_.textures, info.index, "texture");
  TextureMap map{ReadPixels(texture.source)};
  if (texture.sampler != -1) {
    const tinygltf::Sampler& sampler = At(model_.samplers, texture.sampler, "sampler");
    map.wrap = {sampler.wrapS, sampler.wrapT};
    map.is_blocky = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
  }
  for (const int wrap : map.wrap) {
    if (wrap != TextureMap::kRepeat && wrap != TextureMap::kClamp &&
        wrap != TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT) {
      Refuse(fmt::format("the wrap mode {} is not glTF's", wrap));
    }
  }
  const auto number = [&](const char* property, double fallback, int item = 0) {
    return static_cast<float>(
        ExtensionNumber(info.extensions, "KHR_texture_transform", property, fallback, item));
  };
  map.from_uv = Eigen::Translation2f(number("offset", 0), number("offset", 0, 1)) *
                Eigen::Rotation2Df(-number("rotation", 0)) *
                Eigen::Scaling(number("scale", 1), number("scale", 1, 1));
  const float uv_set = number("texCoord", info.texCoord);
  if (uv_set != 0 && uv_set != 1)
    Refuse("a texture uses a third set of coordinates", "export it with two at most");
  map.uv_set = static_cast<int>(uv_set);
  return map;
}

Material GltfDocument::ReadMaterial(int index) {
  if (index == -1) return {.metalness = 1, .is_double_sided = false};
  const tinygltf::Material& source = At(model_.materials, index, "material");
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  const auto share = [](double value) { return static_cast<float>(std::min(value, 1.0)); };
  const double strength =
      ExtensionNumber(source.extensions, "KHR_materials_emissive_strength", "emissiveStrength", 1);
  const Eigen::Vector3d emission =
      strength * Numbers(source.emissiveFactor, {0, 0, 0}, "emissiveFactor");
  using enum Material::Coverage;
  return {.colour = Numbers(pbr.baseColorFactor, {1, 1, 1, 1}, "baseColorFactor").unaryExpr(share),
          .emission = emission.cwiseMin(1e6).cast<float>(),
          .roughness = share(pbr.roughnessFactor),
          .metalness = share(pbr.metallicFactor),
          .maps = {ReadMap(pbr.baseColorTexture), ReadMap(source.emissiveTexture),
                   ReadMap(pbr.metallicRoughnessTexture), ReadMap(source.normalTexture),
                   ReadMap(source.occlusionTexture)},
          .normal_scale = static_cast<float>(std::clamp(source.normalTexture.scale, -1e3, 1e3)),
          .occlusion_strength = share(source.occlusionTexture.strength),
          .coverage = source.alphaMode == "MASK"    ? kMask
                      : source.alphaMode == "BLEND" ? kBlend
                                                    : kOpaque,
          .alpha_cutoff = static_cast<float>(source.alphaCutoff),
          .is_unlit = source.extensions.contains("KHR_materials_unlit"),
          .is_double_sided = source.doubleSided};
}

}  // namespace plumbline
