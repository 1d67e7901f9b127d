#pragma once

#include <Eigen/Geometry>

namespace plumbline {

// A rigid motion. Name it by both frames: world_from_camera * point_in_camera.
struct Pose {
  Eigen::Quaterniond rotation = Eigen::Quaterniond::Identity();
  Eigen::Vector3d translation = Eigen::Vector3d::Zero();

  Eigen::Vector3d operator*(const Eigen::Vector3d& point) const {
    return rotation * point + translation;
  }
  Pose operator*(const Pose& other) const {
    return {rotation * other.rotation, *this * other.translation};
  }
  Pose Inverse() const { return {rotation.conjugate(), -(rotation.conjugate() * translation)}; }
};

}  // namespace plumbline
