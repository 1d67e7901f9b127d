#include "plumbline/calib/solve/readout.h"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "plumbline/calib/solve/adjust.h"
#include "plumbline/calib/solve/covariance.h"
#include "plumbline/calib/solve/freedoms.h"

namespace plumbline::solve {
namespace {

constexpr double kGlobalWithinMs = 0.5;

double ShortestPeriodMs(const Scene& scene) {
  double period_s = HUGE_VAL;
  for (const Stretch& stretch : scene.stretches) {
    if (stretch.knots) period_s = std::min(period_s, stretch.knots->spacing_s);
  }
  return 1e3 * period_s;
}

// The mean over the corners that both shots show, or a few of them.
double MotionPx(const Shot& from, const Shot& to) {
  double sum_px = 0;
  int count = 0;
  for (size_t i = 0; i < to.corners.size(); i += 1 + to.corners.size() / 6) {
    const auto same = std::ranges::find(from.corners, to.corners[i].point, &ShotCorner::point);
    if (same == from.corners.end()) continue;
    sum_px += (to.corners[i].pixel - same->pixel).norm();
    ++count;
  }
  return count > 0 ? sum_px / count : 0;
}

}  // namespace

bool MovesEnoughForReadout(const Scene& scene) {
  int moving = 0;
  for (const Stretch& stretch : scene.stretches) {
    const std::span<const Shot> shots = scene.ShotsOf(stretch);
    for (size_t i = 1; i < shots.size(); ++i) {
      moving += MotionPx(shots[i - 1], shots[i]) > 1e-3 * scene.FrameRadiusPx() + 0.5 ? 1 : 0;
    }
  }
  return moving >= 15;
}

ReadoutJudgement JudgeReadout(const Fit& fit) {
  using enum ReadoutOutcome;
  if (!Overlap(fit.free, kReadouts)) return {};
  const Scene& scene = fit.scene;
  const Eigen::MatrixXd covariance = Covariance(fit);
  const auto size_ms = [&](int axis) { return std::abs(scene.values[axis]); };
  const auto sigma_ms = [&](int axis) { return std::sqrt(covariance(axis, axis)); };
  const auto upper_ms = [&](int axis) { return size_ms(axis) + 1.96 * sigma_ms(axis); };
  const bool by_rows = size_ms(kReadoutDown) >= size_ms(kReadoutRight);
  const Parameter axis = by_rows ? kReadoutDown : kReadoutRight;
  const Parameter other = by_rows ? kReadoutRight : kReadoutDown;

  const std::span<const Eigen::MatrixXd> folds = fit.evidence.folds;
  const Estimate early = EstimateFrom(fit, fit.free, folds.first(folds.size() / 2));
  const Estimate late = EstimateFrom(fit, fit.free, folds.subspan(folds.size() / 2));
  const double gap_ms = std::abs(early.step[axis] - late.step[axis]);
  const double gap_sigma_ms = std::hypot(early.Sigma(axis), late.Sigma(axis));

  if (upper_ms(axis) < kGlobalWithinMs && upper_ms(other) < kGlobalWithinMs) {
    return {kGlobal, axis, std::max(sigma_ms(axis), sigma_ms(other))};
  }
  if (!(sigma_ms(axis) < 0.1 * size_ms(axis))) return {kImprecise};
  if (!(upper_ms(other) < 0.35 * size_ms(axis))) return {kNoClearDirection};
  if (gap_ms > 3 * gap_sigma_ms && gap_ms > 0.05 * size_ms(axis)) return {kPartsDisagree};
  if (size_ms(axis) - 3 * sigma_ms(axis) > 1.02 * ShortestPeriodMs(scene))
    return {kLongerThanAFrame};

  // No sensor is read along both axes, so whatever showed along the other is an error of that size.
  const auto excess = [](double value, double sigma) {
    return std::max(0.0, value * value - 4 * sigma * sigma);
  };
  return {kRolling, axis, sigma_ms(axis),
          std::sqrt(excess(size_ms(other), sigma_ms(other)) + excess(gap_ms, gap_sigma_ms) / 4)};
}

std::vector<ReadoutCost> TraceReadoutCost(const Fit& fit) {
  if (!fit.scene.has_clips()) return {};
  constexpr int kSteps = 4;
  std::vector<double> readouts_ms = {fit.scene.values[kReadoutRight],
                                     fit.scene.values[kReadoutDown]};
  for (int i = -kSteps; i <= kSteps; ++i)
    readouts_ms.push_back(i * ShortestPeriodMs(fit.scene) / kSteps);
  std::ranges::sort(readouts_ms);
  readouts_ms.erase(std::ranges::unique(readouts_ms).begin(), readouts_ms.end());

  const auto rms_px = [&](Parameter axis, double readout_ms) {
    Scene scene = fit.scene;
    scene.values(kReadouts).setZero();
    scene.values[axis] = readout_ms;
    // Far from the truth no corner is an outlier; they are all wrong together.
    scene.noise_px = std::max(scene.noise_px, MeasureNoise(scene));
    Adjust(scene, Without(fit.free, kReadouts), /*tolerance=*/1e-2, /*max_steps=*/4);
    scene.noise_px = MeasureNoise(scene);
    return InlierRms(scene, scene.shots);
  };
  std::vector<ReadoutCost> costs(readouts_ms.size());
  tbb::parallel_for(size_t{0}, costs.size(), [&](size_t i) {
    costs[i] = {readouts_ms[i], rms_px(kReadoutDown, readouts_ms[i]),
                rms_px(kReadoutRight, readouts_ms[i])};
  });
  return costs;
}

}  // namespace plumbline::solve
