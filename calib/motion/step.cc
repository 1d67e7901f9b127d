#include "plumbline/calib/motion/step.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "plumbline/calib/solve/median.h"

namespace plumbline::motion {
namespace {

constexpr int kFewestFeatures = 12;

// Axes from two rays. The same two in another frame give the rotation between the frames.
Eigen::Matrix3d AxesOf(const Ray& a, const Ray& b) {
  Eigen::Matrix3d axes;
  axes << (a + b).normalized(), (a - b).normalized(), b.cross(a).normalized();
  return axes;
}

std::vector<double> MissesRad(std::span<const SeenTwice> features, const Eigen::Matrix3d& turn) {
  std::vector<double> misses;
  misses.reserve(features.size());
  for (const auto& [from, to] : features) misses.push_back((turn * to.ray - from.ray).norm());
  return misses;
}

// Least median of squares, which needs no threshold: tremor and parallax set no fixed one.
Eigen::Matrix3d CommonestTurn(std::span<const SeenTwice> features) {
  constexpr size_t kTrials = 32;
  Eigen::Matrix3d best = Eigen::Matrix3d::Identity();
  double least_miss_rad = std::numeric_limits<double>::infinity();
  const size_t count = features.size();
  for (size_t trial = 0; trial < kTrials; ++trial) {
    // Features are in reading order, so these two lie far apart.
    const size_t first = trial * count / kTrials;
    const SeenTwice& a = features[first];
    const SeenTwice& b = features[(first + count / 3 + trial * 7 % (count / 3)) % count];
    const Eigen::Matrix3d turn =
        AxesOf(a.from.ray, b.from.ray) * AxesOf(a.to.ray, b.to.ray).transpose();
    if (const double miss_rad = solve::Median(MissesRad(features, turn));
        miss_rad < least_miss_rad) {
      least_miss_rad = miss_rad;
      best = turn;
    }
  }
  return best;
}

}  // namespace

double TrackedPixelRad(const Profile& profile) {
  const double shrink =
      std::sqrt(static_cast<double>(profile.image_size.area()) / Features::kWorkingPixels);
  return shrink / std::sqrt(profile.lens.pinhole().fx * profile.lens.pinhole().fy);
}

std::optional<Step> FindStep(std::span<const Match> matches, const Profile& profile, double from_s,
                             double to_s) {
  const auto sighting = [&](const Pixel& pixel, double time_s) -> std::optional<Sighting> {
    const std::optional<Ray> ray = profile.lens.Unproject(pixel);
    if (!ray) return std::nullopt;
    return Sighting{
        *ray, time_s + profile.rolling_shutter.shutter->DelaySeconds(profile.image_size, pixel)};
  };
  Step step;
  for (const Match& match : matches) {
    const auto from = sighting(match.from, from_s);
    const auto to = sighting(match.to, to_s);
    if (from && to) step.features.push_back({*from, *to});
  }
  if (std::ssize(step.features) < kFewestFeatures) return std::nullopt;

  const Eigen::Matrix3d turn = CommonestTurn(step.features);
  // Far more than shake or a walk's parallax leaves, and far less than chance likenesses do.
  const double near_rad = 8 * TrackedPixelRad(profile);
  const auto agreeing = std::ranges::count_if(MissesRad(step.features, turn),
                                              [&](double miss_rad) { return miss_rad < near_rad; });
  if (agreeing < std::max<std::ptrdiff_t>(kFewestFeatures, std::ssize(step.features) / 2)) {
    return std::nullopt;
  }
  step.earlier_from_later = Eigen::Quaterniond(turn).normalized();
  return step;
}

}  // namespace plumbline::motion
