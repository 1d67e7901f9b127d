#include "plumbline/calib/solve/problem.h"

#include <algorithm>
#include <array>
#include <utility>

#include <ceres/normal_prior.h>

#include "plumbline/calib/solve/shot_cost.h"
#include "plumbline/calib/solve/soften.h"

namespace plumbline::solve {
namespace {

using Vector6 = Eigen::Matrix<double, 6, 1>;
using RowMajorMap =
    Eigen::Map<Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;
constexpr std::array<double, 4> kThirdDifference = {-1, 3, -3, 1};

// Holds a spline together where frames are missing, and at its ends.
class SmoothnessCost : public ceres::CostFunction {
 public:
  SmoothnessCost(const Scene& scene, int first_control)
      : controls_(std::span(scene.controls).subspan(first_control, 4)) {
    weights_ << Eigen::Vector3d::Constant(1 / scene.jerk_rad),
        Eigen::Vector3d::Constant(1 / scene.jerk_squares);
    set_num_residuals(kPoseStep);
    mutable_parameter_block_sizes()->assign(4, kPoseStep);
  }

  bool Evaluate(const double* const* steps, double* residuals, double** jacobians) const override {
    Vector6 difference = ThirdDifference(controls_);
    for (int i = 0; i < 4; ++i) {
      Eigen::Matrix<double, 6, 6> slope = Eigen::Matrix<double, 6, 6>::Identity();
      slope.topLeftCorner<3, 3>() =
          TurnSlope(controls_[1].rotation.conjugate() * controls_[i].rotation);
      slope *= kThirdDifference[i];
      difference += slope * Vector6(steps[i]);
      if (jacobians != nullptr) RowMajorMap(jacobians[i], 6, 6) = weights_.asDiagonal() * slope;
    }
    Eigen::Map<Vector6>{residuals} = weights_.cwiseProduct(difference);
    return true;
  }

 private:
  std::span<const Pose> controls_;
  Vector6 weights_;
};

// The scene's priors and guides. Scaling them up by the redundancy gives them their due against
// corners whose errors are not independent.
class PriorCost : public ceres::CostFunction {
 public:
  PriorCost(const Scene& scene, const ParameterSet& free) : scene_(scene), free_(free) {
    set_num_residuals(static_cast<int>(free.size() + 2 * scene.guides.size()));
    mutable_parameter_block_sizes()->push_back(static_cast<int>(free.size()));
  }

  bool Evaluate(const double* const* parameters, double* residuals,
                double** jacobians) const override {
    const auto count = std::ssize(free_);
    Eigen::VectorXd values = scene_.values;
    values(free_) = Eigen::Map<const Eigen::VectorXd>(parameters[0], count);
    Eigen::VectorXd errors = Eigen::VectorXd::Zero(num_residuals());
    Eigen::MatrixXd slopes = Eigen::MatrixXd::Zero(num_residuals(), values.size());
    for (int row = 0; row < count && !scene_.plain; ++row) {
      const auto [mean, sigma] = scene_.priors[free_[row]];
      if (sigma == 0) continue;
      const double error = (values[free_[row]] - mean) / sigma;
      const auto [gain, bend] = Soften(error * error, /*scale=*/2);
      errors[row] = gain * error;
      slopes(row, free_[row]) = (gain + bend * error * error) / sigma;
    }
    for (auto row = count; const Guide& guide : scene_.guides) {
      const auto projection = ProjectWithSlopes(scene_.model, values, guide.ray);
      if (!projection) return false;
      errors.segment<2>(row) = (projection->pixel - guide.pixel) / guide.sigma_px;
      slopes.block<2, kLensParameters>(row, 0) = projection->by_lens / guide.sigma_px;
      row += 2;
    }
    Eigen::Map<Eigen::VectorXd>(residuals, errors.size()) = scene_.redundancy * errors;
    if (jacobians != nullptr) {
      RowMajorMap(jacobians[0], errors.size(), count) =
          scene_.redundancy * slopes(Eigen::all, free_);
    }
    return true;
  }

 private:
  const Scene& scene_;
  const ParameterSet& free_;
};

}  // namespace

Vector6 ThirdDifference(std::span<const Pose> controls) {
  const Pose sum = WeightedSum(kThirdDifference, controls);
  return (Vector6() << 2 * (controls[1].rotation.conjugate() * sum.rotation).vec(), sum.translation)
      .finished();
}

Problem::Problem(const Scene& scene, ParameterSet free) : free_(std::move(free)) {
  int slide_block = kPoseStep * static_cast<int>(scene.controls.size());
  local_count_ = slide_block + (scene.sliding ? 2 * static_cast<int>(scene.shots.size()) : 0);
  unknowns_.setZero(local_count_ + std::ssize(free_));
  unknowns_.tail(std::ssize(free_)) = scene.values(free_);
  for (const Shot& shot : scene.shots) {
    AddShot(scene, shot, slide_block);
    slide_block += 2;
  }
  for (const Stretch& stretch : scene.stretches) AddSmoothness(scene, stretch);
  if (!free_.empty()) terms_.push_back({std::make_unique<PriorCost>(scene, free_), {local_count_}});
}

void Problem::AddShot(const Scene& scene, const Shot& shot, int slide_block) {
  Term term{.cost = std::make_unique<ShotCost>(scene, shot, free_, ShotCost::Units::kSoftenedNoise),
            .shot = &shot};
  for (int i = 0; i < shot.control_count; ++i) {
    term.blocks.push_back(kPoseStep * (shot.first_control + i));
  }
  if (scene.sliding) {
    term.blocks.push_back(slide_block);
    unknowns_.segment<2>(slide_block) = shot.slide_px;
    const double usual_slide_px = 0.03 * scene.FrameRadiusPx();
    terms_.push_back({std::make_unique<ceres::NormalPrior>(
                          ceres::Matrix::Identity(2, 2) / usual_slide_px, ceres::Vector::Zero(2)),
                      {slide_block},
                      nullptr,
                      shot.corners.front().fold});
  }
  if (!free_.empty()) term.blocks.push_back(local_count_);
  terms_.push_back(std::move(term));
}

void Problem::AddSmoothness(const Scene& scene, const Stretch& stretch) {
  const std::span<const Shot> shots = scene.ShotsOf(stretch);
  auto nearest = shots.begin();
  for (int i = 0; i + 4 <= stretch.control_count(); ++i) {
    const int first = stretch.first_control + i;
    while (nearest->first_control < first && nearest + 1 != shots.end()) ++nearest;
    Term& term = terms_.emplace_back(Term{.cost = std::make_unique<SmoothnessCost>(scene, first),
                                          .fold = nearest->corners.front().fold});
    for (int control = first; control < first + 4; ++control)
      term.blocks.push_back(kPoseStep * control);
  }
}

std::vector<double*> Problem::BlocksOf(const Term& term) {
  std::vector<double*> blocks;
  blocks.reserve(term.blocks.size());
  for (const int start : term.blocks) blocks.push_back(&unknowns_[start]);
  return blocks;
}

void Problem::Store(Scene& scene) const {
  const double* unknown = unknowns_.data();
  for (Pose& control : scene.controls) {
    control = Stepped(control, std::exchange(unknown, unknown + kPoseStep));
    control.rotation.normalize();
  }
  for (Shot& shot : scene.shots) {
    if (scene.sliding) shot.slide_px = Eigen::Vector2d(std::exchange(unknown, unknown + 2));
  }
  scene.values(free_) = unknowns_.tail(std::ssize(free_));
}

}  // namespace plumbline::solve
