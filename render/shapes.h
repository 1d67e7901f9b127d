#pragma once

#include "plumbline/render/scene.h"

namespace plumbline {

// Centred, facing +z, with the top of its picture towards +y.
std::shared_ptr<const SceneMesh> MakePlane(const Eigen::Vector2d& size_m,
                                           const Eigen::AlignedBox2d& uvs = {
                                               Eigen::Vector2d(0, 0), Eigen::Vector2d(1, 1)});

// Centred, along y, with closed ends.
std::shared_ptr<const SceneMesh> MakeCylinder(double radius_m, double length_m);

// Its paper reaches a square beyond the pattern on each side.
void AddBoard(const SceneBoard& board, Scene& scene);

// Overlapping patches of many sizes, with corners to track at any scale. It repeats without a seam.
TextureMap MakeClutter(int seed);

}  // namespace plumbline
