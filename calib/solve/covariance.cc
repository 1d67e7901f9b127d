#include "plumbline/calib/solve/covariance.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>

#include "plumbline/calib/solve/freedoms.h"

namespace plumbline::solve {
namespace {

// Stills, and attitudes of the board in clips that lie some degrees apart; up to the count of
// folds.
int CountAttitudes(const Scene& scene) {
  constexpr double kApartRad = 0.12;
  std::vector<Ray> normals;
  for (const Shot& shot : scene.shots) {
    const Ray normal = scene.BoardNormal(shot);
    const bool seen = std::ranges::any_of(
        normals, [&](const Ray& other) { return (other - normal).norm() < kApartRad; });
    if (!seen || !scene.stretches[shot.stretch].knots) normals.push_back(normal);
    if (std::ssize(normals) == scene.folds) break;
  }
  return static_cast<int>(normals.size());
}

struct PixelSlopes {
  Eigen::Matrix<double, 2, kLensParameters> by_lens;
  Eigen::Matrix<double, 2, 3> by_turn;
};

std::optional<PixelSlopes> SlopesAt(const Scene& scene, const Lens& lens, const Pixel& pixel) {
  const auto ray = lens.Unproject(pixel);
  const auto projection = ray ? ProjectWithSlopes(scene.model, scene.values, *ray) : std::nullopt;
  if (!projection) return std::nullopt;
  return PixelSlopes{projection->by_lens, projection->by_ray.rowwise().cross(*ray)};
}

// The turn that best imitates each lens parameter where the corners were seen.
Eigen::Matrix<double, 3, kLensParameters> ImitatingTurns(const Scene& scene, const Lens& lens) {
  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Eigen::Matrix<double, 3, kLensParameters> mixed =
      Eigen::Matrix<double, 3, kLensParameters>::Zero();
  for (size_t i = 0; i < scene.shots.size(); i += 1 + scene.shots.size() / 40) {
    for (const ShotCorner& corner : scene.shots[i].corners) {
      if (const auto slopes = SlopesAt(scene, lens, corner.pixel)) {
        normal += slopes->by_turn.transpose() * slopes->by_turn;
        mixed += slopes->by_turn.transpose() * slopes->by_lens;
      }
    }
  }
  return normal.ldlt().solve(mixed);
}

}  // namespace

Estimate EstimateFrom(const Fit& fit, const ParameterSet& free,
                      std::span<const Eigen::MatrixXd> folds) {
  const Evidence& evidence = fit.evidence;
  const std::vector<int> places = evidence.Places(free);
  Eigen::MatrixXd data = Eigen::MatrixXd::Zero(evidence.data.rows(), evidence.data.cols());
  for (const Eigen::MatrixXd& fold : folds) data += fold;

  const auto count = static_cast<double>(folds.size());
  Eigen::MatrixXd refits(places.size(), folds.size());
  for (int i = 0; const Eigen::MatrixXd& fold : folds) {
    refits.col(i++) = evidence.BestStep(free, data - fold)(places);
  }
  refits.colwise() -= refits.rowwise().mean().eval();
  const Eigen::MatrixXd scatter = refits * refits.transpose() * (count - 1) / count;

  const Eigen::MatrixXd prior = evidence.prior(places, places);
  const Eigen::MatrixXd gain =
      fit.scene.redundancy * (data(places, places) + prior)
                                 .ldlt()
                                 .solve(Eigen::MatrixXd::Identity(prior.rows(), prior.cols()));
  // A few folds can agree by luck, so the fewer there are, the more the error model counts.
  const double trust = (count - 1) / (count + 3);
  const auto size = fit.scene.values.size();
  Estimate estimate{Eigen::VectorXd::Zero(size), Eigen::MatrixXd::Zero(size, size)};
  estimate.step(free) = evidence.BestStep(free, data)(places).eval();
  estimate.covariance(free, free) =
      (trust * scatter + gain * ((1 - trust) * data(places, places) + prior) * gain).eval();
  // Student's t is wider than a normal distribution.
  estimate.covariance *= 1 + 4 / count;
  // Folds that see the board at one attitude share its errors of shape, which their scatter cannot
  // show. Those bear on the lens; the readout rests on motion.
  const double sharing =
      std::sqrt(static_cast<double>(fit.scene.folds) / CountAttitudes(fit.scene));
  estimate.covariance.topRows<kLensParameters>() *= sharing;
  estimate.covariance.leftCols<kLensParameters>() *= sharing;
  return estimate;
}

Eigen::MatrixXd Covariance(const Fit& fit) {
  const Estimate chosen = EstimateFrom(fit, fit.free, fit.evidence.folds);
  // A denominator would trade with k1-k3 and leave the same lens, which is no doubt about either.
  const ParameterSet rivals = Without(fit.evidence.columns, Without(kRational, fit.free));
  const Estimate richer = EstimateFrom(fit, rivals, fit.evidence.folds);
  const Eigen::VectorXd shift = richer.step - chosen.step;
  return chosen.covariance + 0.7 * shift * shift.transpose();
}

std::vector<std::vector<double>> UncertaintyMap(const Scene& scene,
                                                const Eigen::MatrixXd& covariance) {
  const auto [width, height] = scene.size;
  const int columns = width >= height ? 17 : 11;
  const int rows = width >= height ? 11 : 17;
  const Lens lens = scene.lens();
  const auto turns = ImitatingTurns(scene, lens);
  // Past the frame's own size, a figure says only that nothing is known.
  const double unknown_px = std::max(width, height);
  std::vector map(rows, std::vector(columns, unknown_px));
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Pixel pixel(column * (width - 1.0) / (columns - 1), row * (height - 1.0) / (rows - 1));
      const auto slopes = SlopesAt(scene, lens, pixel);
      if (!slopes) continue;
      const Eigen::Matrix<double, 2, kLensParameters> left =
          slopes->by_lens - slopes->by_turn * turns;
      const double sigma_px = std::sqrt(
          (left * covariance.topLeftCorner<kLensParameters, kLensParameters>() * left.transpose())
              .trace());
      if (sigma_px < unknown_px) map[row][column] = std::ceil(1000 * sigma_px) / 1000;
    }
  }
  return map;
}

}  // namespace plumbline::solve
