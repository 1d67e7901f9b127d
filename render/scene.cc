#include "plumbline/render/scene.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace plumbline {

int Scene::FrameCount() const {
  return static_cast<int>(std::clamp(std::round(duration_s * frame_rate_hz), 1.0, 1e9));
}

int Scene::AddNode(Animated<Eigen::Affine3d> parent_from_node, std::optional<int> parent) {
  nodes.push_back({parent, std::move(parent_from_node)});
  return static_cast<int>(nodes.size()) - 1;
}

int Scene::AddNode(const Eigen::Affine3d& parent_from_node, std::optional<int> parent) {
  return AddNode([parent_from_node](double) { return parent_from_node; }, parent);
}

void Scene::Insert(const Scene& other, int parent) {
  const auto first = static_cast<int>(nodes.size());
  for (const Node& node : other.nodes)
    AddNode(node.parent_from_node, node.parent ? first + *node.parent : parent);
  using Skin = std::shared_ptr<const std::vector<Joint>>;
  std::map<Skin, Skin> renumbered = {{nullptr, nullptr}};
  for (Part part : other.parts) {
    part.node += first;
    if (!renumbered.contains(part.skin)) {
      std::vector<Joint> joints = *part.skin;
      for (Joint& joint : joints) joint.node += first;
      renumbered[part.skin] = std::make_shared<std::vector<Joint>>(std::move(joints));
    }
    part.skin = renumbered.at(part.skin);
    parts.push_back(std::move(part));
  }
}

std::vector<Eigen::Affine3d> Scene::WorldFromNodes(double time_s) const {
  std::vector<Eigen::Affine3d> world_from_nodes;
  world_from_nodes.reserve(nodes.size());
  for (const auto& [parent, parent_from_node] : nodes) {
    const Eigen::Affine3d own = parent_from_node(time_s);
    world_from_nodes.push_back(parent ? world_from_nodes.at(*parent) * own : own);
  }
  return world_from_nodes;
}

Pose LookAt(const Eigen::Vector3d& eye, const Eigen::Vector3d& target, const Eigen::Vector3d& up) {
  Eigen::Matrix3d axes;
  axes.col(2) = (target - eye).normalized();
  axes.col(0) = axes.col(2).cross(up).normalized();
  axes.col(1) = axes.col(2).cross(axes.col(0));
  return {Eigen::Quaterniond(axes), eye};
}

Pose Interpolate(const Pose& start, const Pose& end, double share) {
  return {start.rotation.slerp(share, end.rotation).normalized(),
          start.translation + share * (end.translation - start.translation)};
}

}  // namespace plumbline
