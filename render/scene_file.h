#pragma once

#include <filesystem>
#include <string_view>

#include "plumbline/render/scene.h"

namespace plumbline {

// docs/scenes.md gives the format. Both throw an Error that names the file and the field at fault,
// or the model or texture.
Scene ReadScene(const std::filesystem::path& file);
// Models and textures are looked for beside `file`.
Scene ParseScene(std::string_view json_text, const std::filesystem::path& file = "scene");

}  // namespace plumbline
