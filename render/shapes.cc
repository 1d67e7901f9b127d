#include "plumbline/render/shapes.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace plumbline {

std::shared_ptr<const SceneMesh> MakePlane(const Eigen::Vector2d& size_m,
                                           const Eigen::AlignedBox2d& uvs) {
  SceneMesh mesh{.positions = Eigen::Matrix3Xf::Zero(3, 4),
                 .normals = Eigen::Vector3f::UnitZ().replicate(1, 4),
                 .uvs = Eigen::Matrix4Xf(4, 4),
                 .indices = {0, 2, 1, 1, 2, 3}};
  for (int corner = 0; corner < 4; ++corner) {
    const Eigen::Vector2d share(corner & 1, corner >> 1);
    mesh.positions(0, corner) = static_cast<float>(size_m.x() * (share.x() - 0.5));
    mesh.positions(1, corner) = static_cast<float>(size_m.y() * (0.5 - share.y()));
    mesh.uvs.col(corner) =
        (uvs.min() + uvs.sizes().cwiseProduct(share)).cast<float>().replicate<2, 1>();
  }
  return std::make_shared<SceneMesh>(std::move(mesh));
}

std::shared_ptr<const SceneMesh> MakeCylinder(double radius_m, double length_m) {
  constexpr int kSides = 24;
  // Rings from top to bottom: radius, height, and the normal's outward and upward parts.
  constexpr auto kRings = std::to_array<std::array<double, 4>>(
      {{0, 1, 0, 1}, {1, 1, 0, 1}, {1, 1, 1, 0}, {1, -1, 1, 0}, {1, -1, 0, -1}, {0, -1, 0, -1}});
  constexpr int kCount = kSides * std::ssize(kRings);
  SceneMesh mesh{.positions = Eigen::Matrix3Xf(3, kCount), .normals = Eigen::Matrix3Xf(3, kCount)};
  for (uint32_t i = 0; i < kCount; ++i) {
    const auto [radius, height, outward, upward] = kRings.at(i / kSides);
    const double angle_rad = 2 * std::numbers::pi * i / kSides;
    const Eigen::Vector3d out(std::sin(angle_rad), 0, std::cos(angle_rad));
    const Eigen::Vector3d up = Eigen::Vector3d::UnitY();
    mesh.positions.col(i) = (radius * radius_m * out + height * length_m / 2 * up).cast<float>();
    mesh.normals.col(i) = (outward * out + upward * up).cast<float>();
    if (i / kSides % 2 == 1) continue;
    const uint32_t next = i - i % kSides + (i + 1) % kSides;
    mesh.indices.insert(mesh.indices.end(), {i, i + kSides, next, next, i + kSides, next + kSides});
  }
  return std::make_shared<SceneMesh>(std::move(mesh));
}

void AddBoard(const SceneBoard& board, Scene& scene) {
  const Eigen::Vector2d squares(board.columns + 1, board.rows + 1);
  const Eigen::AlignedBox2d paper(Eigen::Vector2d(-1, -1), squares + Eigen::Vector2d(1, 1));
  scene.parts.push_back(
      {.node = board.node,
       .mesh = MakePlane(board.square_m * paper.sizes(), paper),
       .material = {.colour = {0.85F, 0.82F, 0.78F, 1}, .checker_squares = squares.cast<float>()}});
  scene.boards.push_back(board);
}

TextureMap MakeClutter(int seed) {
  constexpr int kSide = 1024;
  constexpr int kPatches = 9000;
  std::mt19937 random(seed);  // The standard fixes its output, but not that of distributions.
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const Image image = AllocateImage({kSide, kSide}, 4, SampleType::kUint8);
  std::fill_n(image.Row<uint8_t>(0), 4 * kSide * kSide, uint8_t{128});
  for (int patch = 0; patch < kPatches; ++patch) {
    // Large patches first, and ever smaller ones over them.
    const int size = 4 + static_cast<int>(520 / std::sqrt(patch + 10.0));
    const auto [left, top, width, height, grey] =
        std::array{below(kSide), below(kSide), size / 2 + below(size), size / 2 + below(size),
                   50 + below(130)};
    const std::array colour = {grey + below(24), grey + below(24), grey + below(24), 255};
    for (int y = top; y < top + height; ++y) {
      for (int x = left; x < left + width; ++x) {
        std::ranges::copy(colour, image.Row<uint8_t>(y % kSide) + std::ptrdiff_t{4} * (x % kSide));
      }
    }
  }
  return {image};
}

}  // namespace plumbline
