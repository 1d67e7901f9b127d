#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "plumbline/render/scene.h"

namespace plumbline {

struct ModelOptions {
  // A name, a number from 0, or "none". If absent, the first one plays.
  std::optional<std::string> animation;
  bool loops = false;  // Otherwise it holds its last pose.

  auto operator<=>(const ModelOptions&) const = default;
};

// A glTF 2.0 model, .gltf or .glb, as a scene that lasts as long as its animation. Its cameras and
// lights are not used. Both throw an Error that names the file and the part at fault.
Scene ReadModel(const std::filesystem::path& file, const ModelOptions& options = {});
// Buffers and textures must be in `file`'s folder, or below it.
Scene ParseModel(std::string_view bytes, const std::filesystem::path& file,
                 const ModelOptions& options = {});

}  // namespace plumbline
