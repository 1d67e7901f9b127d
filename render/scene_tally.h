#pragma once

#include <filesystem>
#include <set>
#include <string_view>

#include "plumbline/render/scene.h"

namespace plumbline {

// Holds a scene or a model to the limits in docs/scenes.md as it is read, since a small file can
// use one thing many times. Each member throws an Error that names the file.
class SceneTally {
 public:
  explicit SceneTally(std::filesystem::path file) : file_(std::move(file)) {}

  void AddNodes(size_t count);
  // With those of its textures that no earlier part had.
  void AddPart(const Part& part);
  void AddTexture(ImageSize size);

 private:
  void Require(bool holds, std::string_view limit, std::string_view remedy) const;

  std::filesystem::path file_;
  size_t nodes_ = 0;
  size_t parts_ = 0;
  size_t deformed_ = 0;
  int64_t texture_px_ = 0;
  std::set<const std::byte*> textures_;
};

}  // namespace plumbline
