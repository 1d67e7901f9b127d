#include "plumbline/render/deform.h"

namespace plumbline {
namespace {

void Morph(const SceneMesh& mesh, const Eigen::VectorXd& weights, Vertices& vertices) {
  for (int i = 0; i < weights.size(); ++i) {
    const auto& [positions, normals] = mesh.morph_targets.at(i);
    const auto weight = static_cast<float>(weights[i]);
    if (positions.size() > 0) vertices.positions += weight * positions;
    if (normals.size() > 0 && mesh.normals.size() > 0) vertices.normals += weight * normals;
  }
}

void Skin(const Part& part, std::span<const Eigen::Affine3d> world_from_nodes, Vertices& vertices) {
  using Matrix34 = Eigen::Matrix<float, 3, 4>;
  const Eigen::Vector3d origin = WorldFromVertices(part, world_from_nodes).translation();
  std::vector<Matrix34> moves;
  for (const auto& [node, joint_from_mesh] : *part.skin) {
    Eigen::Affine3d move = world_from_nodes[node] * joint_from_mesh;
    move.translation() -= origin;
    moves.emplace_back(move.affine().cast<float>());
  }
  const SceneMesh& mesh = *part.mesh;
  for (int vertex = 0; vertex < mesh.joints.cols(); ++vertex) {
    Matrix34 move = Matrix34::Zero();
    for (int i = 0; i < mesh.joints.rows(); ++i) {
      move += mesh.joint_weights(i, vertex) * moves.at(mesh.joints(i, vertex));
    }
    vertices.positions.col(vertex) =
        move.leftCols<3>() * vertices.positions.col(vertex) + move.col(3);
    if (mesh.normals.size() > 0) {
      vertices.normals.col(vertex) = move.leftCols<3>() * vertices.normals.col(vertex);
    }
  }
}

}  // namespace

Vertices Deform(const Part& part, std::span<const Eigen::Affine3d> world_from_nodes,
                double time_s) {
  Vertices vertices{part.mesh->positions, part.mesh->normals};
  if (part.morph_weights) Morph(*part.mesh, part.morph_weights(time_s), vertices);
  if (part.skin) Skin(part, world_from_nodes, vertices);
  return vertices;
}

Eigen::Affine3d WorldFromVertices(const Part& part,
                                  std::span<const Eigen::Affine3d> world_from_nodes) {
  if (!part.skin) return world_from_nodes[part.node];
  return Eigen::Affine3d(
      Eigen::Translation3d(world_from_nodes[part.skin->front().node].translation()));
}

}  // namespace plumbline
