#pragma once

#include <span>

#include "plumbline/render/scene.h"

namespace plumbline {

inline bool Deforms(const Part& part) { return part.skin || part.morph_weights; }

struct Vertices {
  Eigen::Matrix3Xf positions;
  Eigen::Matrix3Xf normals;
};

// A part's vertices at one time, morphed and then skinned.
Vertices Deform(const Part& part, std::span<const Eigen::Affine3d> world_from_nodes, double time_s);

// Skinned vertices are measured from their first joint, which keeps floats exact far from the
// origin.
Eigen::Affine3d WorldFromVertices(const Part& part,
                                  std::span<const Eigen::Affine3d> world_from_nodes);

}  // namespace plumbline
