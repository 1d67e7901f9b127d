#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace plumbline {

// Of a model's buffers, and of the files that it names, each time that it names them.
inline constexpr int64_t kMaxModelBytes = int64_t{2} << 30;
// Each of a model's numbers fits an int, and products of a few fit a float.
inline constexpr double kMaxModelMagnitude = 2e9;

// A pass over a glTF file's JSON before tinygltf's, which sets no limits, wraps large integers
// round, and takes a value of the wrong kind for an absent one. Throws an Error that names the
// field.
void CheckGltfJson(std::string_view json_text, const std::filesystem::path& file);

}  // namespace plumbline
