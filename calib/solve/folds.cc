#include "plumbline/calib/solve/folds.h"

#include <algorithm>
#include <numeric>

namespace plumbline::solve {
namespace {

constexpr int kFewestFolds = 4;
constexpr int kMostFolds = 16;
constexpr int kFramesPerFold = 15;  // A codec carries errors from frame to frame about this long.

// For each shot, the first still that was taken from the same place; else the shot itself.
std::vector<size_t> FindOriginals(const Scene& scene, std::span<const View> views) {
  constexpr size_t kMostCompared = 100;
  std::vector<size_t> originals(scene.shots.size());
  std::vector<std::pair<size_t, Pose>> places;
  for (size_t i = 0; i < scene.shots.size(); ++i) {
    originals[i] = i;
    if (views[scene.shots[i].view].clip) continue;
    const Pose pose = scene.BoardFromCamera(scene.shots[i]);
    const auto recent = std::span(places).last(std::min(places.size(), kMostCompared));
    const auto same = std::ranges::find_if(recent, [&](const auto& place) {
      return place.second.rotation.angularDistance(pose.rotation) < 0.01 &&
             (place.second.translation - pose.translation).norm() < 0.01 * pose.translation.norm();
    });
    if (same != recent.end()) originals[i] = same->first;
    if (originals[i] == i) places.emplace_back(i, pose);
  }
  return originals;
}

void FoldByPatches(Scene& scene) {
  scene.folds = 9;
  for (Shot& shot : scene.shots) {
    for (ShotCorner& corner : shot.corners) {
      const Eigen::Array2d offset = scene.board.Label(corner.point) - scene.board.middle();
      const Eigen::Array2i patch =
          (2 * offset / scene.board.half_width() + 1.5).cast<int>().max(0).min(2);
      corner.fold = patch.x() + 3 * patch.y();
    }
  }
}

}  // namespace

void AssignFolds(Scene& scene, std::span<const View> views) {
  const std::vector<size_t> originals = FindOriginals(scene, views);
  std::vector<double> weights(scene.shots.size());
  for (size_t i = 0; i < weights.size(); ++i) {
    if (originals[i] == i) weights[i] = views[scene.shots[i].view].clip ? 1.0 / kFramesPerFold : 1;
  }
  scene.distinct_shots = static_cast<int>(weights.size() - std::ranges::count(weights, 0.0));
  if (scene.distinct_shots < kFewestFolds) return FoldByPatches(scene);

  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  scene.folds = std::clamp(static_cast<int>(total), kFewestFolds, kMostFolds);
  double before = 0;
  for (size_t i = 0; i < weights.size(); before += weights[i++]) {
    const int fold = originals[i] == i
                         ? static_cast<int>(scene.folds * (before + weights[i] / 2) / total)
                         : scene.shots[originals[i]].corners.front().fold;
    for (ShotCorner& corner : scene.shots[i].corners) corner.fold = fold;
  }
}

}  // namespace plumbline::solve
