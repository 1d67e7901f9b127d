#include "plumbline/calib/solve/board_details.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <Eigen/Cholesky>

#include "plumbline/calib/solve/adjust.h"
#include "plumbline/calib/solve/build_scene.h"

namespace plumbline::solve {
namespace {

// The same corners, turned and then shifted on the board; nothing if any falls off it.
std::optional<std::vector<ShotCorner>> Renumbered(const BoardShape& board,
                                                  std::span<const ShotCorner> corners, int turns,
                                                  int first_point) {
  std::vector<ShotCorner> moved(corners.begin(), corners.end());
  for (ShotCorner& corner : moved) {
    Eigen::Vector2d offset = board.Label(corner.point) - board.Label(corners.front().point);
    for (int turn = 0; turn < turns; ++turn) offset = Eigen::Vector2d(-offset.y(), offset.x());
    const std::optional<int> point = board.PointAt(board.Label(first_point) + offset);
    if (!point) return std::nullopt;
    corner.point = *point;
  }
  return moved;
}

bool PlaceStill(Scene& scene, const Lens& lens, Shot& shot) {
  constexpr int kMostTrials = 200;
  const std::vector<ShotCorner> original = shot.corners;
  const auto present = FindBoardPose(BearingsOf(scene, lens, original));
  if (!present) return false;
  double least_miss_rad = 0.85 * present->miss_rad;
  bool moved = false;
  int trials = 0;
  for (int turns = 0; turns < 4; ++turns) {
    for (int point = 0; point < scene.board.size() && trials < kMostTrials; ++point) {
      const auto corners = Renumbered(scene.board, original, turns, point);
      if (!corners) continue;
      ++trials;
      const auto fit = FindBoardPose(BearingsOf(scene, lens, *corners));
      if (!fit || !(fit->miss_rad < least_miss_rad)) continue;
      least_miss_rad = fit->miss_rad;
      shot.corners = *corners;
      scene.controls[shot.first_control] = fit->board_from_camera;
      moved = true;
    }
  }
  return moved;
}

// What some of the footage says of one corner's offset.
struct OffsetEvidence {
  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Eigen::Vector3d gradient = Eigen::Vector3d::Zero();

  Eigen::Vector3d Best(double prior_weight) const {
    return -(normal + prior_weight * Eigen::Matrix3d::Identity()).ldlt().solve(gradient);
  }
  double Gain(const Eigen::Vector3d& offset) const {
    return -offset.dot(2 * gradient + normal * offset);
  }
};

}  // namespace

bool PlaceLooseStills(Scene& scene) {
  if (scene.values.tail(std::ssize(BoardShape::Terms())).isZero(0)) return false;
  const Lens lens = scene.lens();
  bool moved = false;
  for (const Stretch& stretch : scene.stretches) {
    if (stretch.anchored || stretch.knots) continue;
    moved |= PlaceStill(scene, lens, scene.shots[stretch.first_shot]);
  }
  return moved;
}

bool FitCornerOffsets(Scene& scene) {
  // The offsets are finer than anything the lens or a pose can do, so those are held still.
  std::vector<std::array<OffsetEvidence, 2>> halves(scene.board.size());
  double cost = 0;
  for (const Shot& shot : scene.shots) {
    const Pose camera_from_board = scene.BoardFromCamera(shot).Inverse();
    const Eigen::Matrix2Xd errors = Residuals(scene, shot) / scene.noise_px;
    for (int i = 0; const ShotCorner& corner : shot.corners) {
      const Eigen::Vector2d error = errors.col(i++);
      const auto projection =
          ProjectWithSlopes(scene.model, scene.values,
                            camera_from_board * scene.board.Position(corner.point, scene.values));
      if (!projection || !(error.norm() < 10)) continue;
      const Eigen::Matrix<double, 2, 3> slopes =
          projection->by_ray * camera_from_board.rotation.matrix() / scene.noise_px;
      OffsetEvidence& half = halves[corner.point][2 * corner.fold / scene.folds];
      half.normal += slopes.transpose() * slopes;
      half.gradient += slopes.transpose() * error;
      cost += error.squaredNorm();
    }
  }

  double best_weight = 0;
  double best_gain = 0.04 * cost;
  for (const double sigma_squares : {1e-4, 3e-4, 1e-3, 3e-3, 1e-2}) {
    const double weight = 1 / (sigma_squares * sigma_squares);
    double gain = 0;
    for (const auto& [first, second] : halves) {
      gain += first.Gain(second.Best(weight)) + second.Gain(first.Best(weight));
    }
    if (gain > best_gain) best_weight = weight;
    best_gain = std::max(best_gain, gain);
  }
  if (best_weight == 0) return false;
  for (int point = 0; const auto& [first, second] : halves) {
    const OffsetEvidence both{first.normal + second.normal, first.gradient + second.gradient};
    scene.board.Nudge(point++, both.Best(best_weight));
  }
  return true;
}

}  // namespace plumbline::solve
