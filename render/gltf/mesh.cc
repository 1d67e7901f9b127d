#include "plumbline/render/gltf/mesh.h"

#include <numeric>

#include <fmt/core.h>

namespace plumbline {
namespace {

// Reads one primitive's attributes, or one morph target's.
struct AttributeReader {
  GltfDocument& document;
  const std::map<std::string, int>& accessors;
  Eigen::Index vertices;

  // No columns if it is absent.
  Eigen::MatrixXf operator()(const std::string& name, std::optional<int> rows) const {
    if (!accessors.contains(name)) return Eigen::MatrixXf(rows.value_or(0), 0);
    return document.ReadAccessor(accessors.at(name), rows, vertices).cast<float>();
  }
};

void ReadUvsAndTints(const AttributeReader& read, SceneMesh& mesh) {
  for (const Eigen::Index set : {0, 1}) {
    const Eigen::MatrixXf uvs = read(fmt::format("TEXCOORD_{}", set), 2);
    if (uvs.size() == 0) continue;
    if (mesh.uvs.size() == 0) mesh.uvs.setZero(4, read.vertices);
    mesh.uvs.middleRows(2 * set, 2) = uvs;
  }
  const Eigen::MatrixXf tints = read("COLOR_0", std::nullopt);
  if (tints.size() == 0) return;
  if (tints.rows() != 3 && tints.rows() != 4) read.document.Refuse("COLOR_0 is of the wrong type");
  mesh.tints.setOnes(4, read.vertices);
  mesh.tints.topRows(tints.rows()) = tints;
}

void ReadJoints(const AttributeReader& read, SceneMesh& mesh) {
  Eigen::Index sets = 0;
  while (read.accessors.contains(fmt::format("JOINTS_{}", sets))) ++sets;
  if (sets == 0) return;
  if (sets > 8) read.document.Refuse("a vertex has over 32 joints", "export it with fewer");
  mesh.joints.resize(4 * sets, read.vertices);
  mesh.joint_weights.resize(4 * sets, read.vertices);
  for (Eigen::Index set = 0; set < sets; ++set) {
    const Eigen::MatrixXf weights = read(fmt::format("WEIGHTS_{}", set), 4);
    if (weights.size() == 0) read.document.Refuse("a mesh has JOINTS and no WEIGHTS");
    mesh.joints.middleRows(4 * set, 4) =
        read(fmt::format("JOINTS_{}", set), 4).cwiseMax(-1).cwiseMin(1e9F).cast<int>();
    mesh.joint_weights.middleRows(4 * set, 4) = weights;
  }
  // Quantised weights do not quite add up to 1.
  for (auto weights : mesh.joint_weights.colwise()) weights /= std::max(weights.sum(), 1e-6F);
}

std::vector<uint32_t> ReadIndices(GltfDocument& document, int accessor, Eigen::Index vertices) {
  if (accessor == -1) {
    std::vector<uint32_t> in_order(vertices);
    std::iota(in_order.begin(), in_order.end(), 0);
    return in_order;
  }
  const Eigen::MatrixXd indices = document.ReadAccessor(accessor, 1);
  if (indices.minCoeff() < 0 || indices.maxCoeff() >= vertices) {
    document.Refuse(
        fmt::format("accessor {} refers to vertices beyond the mesh's {}", accessor, vertices));
  }
  return {indices.data(), indices.data() + indices.size()};
}

SceneMesh ReadPrimitive(GltfDocument& document, const tinygltf::Primitive& primitive) {
  document.RequireIndex(primitive.mode, TINYGLTF_MODE_TRIANGLE_FAN + 1, "primitive mode");
  SceneMesh mesh{
      .positions = document.ReadAccessor(primitive.attributes.at("POSITION"), 3).cast<float>(),
      .mode = primitive.mode};
  const AttributeReader read{document, primitive.attributes, mesh.positions.cols()};
  mesh.normals = read("NORMAL", 3);
  ReadUvsAndTints(read, mesh);
  ReadJoints(read, mesh);
  for (const std::map<std::string, int>& target : primitive.targets) {
    const AttributeReader read_offsets{document, target, read.vertices};
    mesh.morph_targets.push_back({read_offsets("POSITION", 3), read_offsets("NORMAL", 3)});
  }
  mesh.indices = ReadIndices(document, primitive.indices, read.vertices);
  return mesh;
}

}  // namespace

std::vector<Part> ReadGltfMesh(GltfDocument& document, int index) {
  std::vector<Part> parts;
  for (const tinygltf::Primitive& primitive :
       document.At(document.model().meshes, index, "mesh").primitives) {
    if (!primitive.attributes.contains("POSITION")) continue;  // As the specification asks.
    parts.push_back({.mesh = std::make_shared<SceneMesh>(ReadPrimitive(document, primitive)),
                     .material = document.ReadMaterial(primitive.material)});
  }
  return parts;
}

}  // namespace plumbline
