#pragma once

#include "plumbline/render/gltf/document.h"

namespace plumbline {

// A part for each primitive, with no node or skin yet.
std::vector<Part> ReadGltfMesh(GltfDocument& document, int index);

}  // namespace plumbline
