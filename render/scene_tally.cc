#include "plumbline/render/scene_tally.h"

#include <fmt/core.h>

#include "plumbline/camera/error.h"
#include "plumbline/render/deform.h"

namespace plumbline {

void SceneTally::AddNodes(size_t count) {
  nodes_ += count;
  Require(nodes_ <= 1'000'000, "a million nodes", "join some");
}

void SceneTally::AddPart(const Part& part) {
  Require(++parts_ <= 100'000, "100,000 parts", "join some");
  for (const std::optional<TextureMap>& map : part.material.maps) {
    if (map && textures_.insert(map->pixels.data).second) AddTexture(map->pixels.size);
  }
  // Copies of a rigid mesh share it, but each that bends has its own.
  if (!Deforms(part)) return;
  deformed_ += part.mesh->positions.cols() + part.mesh->morph_targets.size() +
               (part.skin ? part.skin->size() : 0);
  Require(deformed_ <= 100'000'000, "100 million vertices and joints in skinned or morphed parts",
          "use fewer copies");
}

void SceneTally::AddTexture(ImageSize size) {
  texture_px_ += size.area();
  Require(texture_px_ <= 1'000'000'000, "1,000 million pixels of textures", "shrink them");
}

void SceneTally::Require(bool holds, std::string_view limit, std::string_view remedy) const {
  if (!holds) throw Error(file_, fmt::format("it has over {}; {}", limit, remedy));
}

}  // namespace plumbline
