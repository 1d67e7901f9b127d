#include "plumbline/calib/solve/shot_cost.h"

#include <algorithm>
#include <array>

#include "plumbline/calib/solve/soften.h"
#include "plumbline/camera/shutter.h"

namespace plumbline::solve {
namespace {

constexpr double kOutlierScale = 4;  // In units of the noise.
constexpr int kMaxControls = 5;

Eigen::Matrix3d CrossMatrix(const Eigen::Vector3d& v) {
  return (Eigen::Matrix3d() << 0, -v.z(), v.y(), v.z(), 0, -v.x(), -v.y(), v.x(), 0).finished();
}

// The camera at the moment when a corner is read.
struct Moment {
  Eigen::Vector2d phase = Eigen::Vector2d::Zero();  // For a readout to the right, and downwards.
  SplineWeights weights = {.value = {1}};           // Counted from the shot's first control.
  int count = 1;
  Pose board_from_camera;
  Eigen::Quaterniond unblend;  // The inverse of the blended rotation, before it was normalised.
};

Moment MomentOf(const Scene& scene, const Shot& shot, const Pixel& pixel,
                const Eigen::VectorXd& values, std::span<const Pose> controls) {
  Moment moment;
  const Stretch& stretch = scene.stretches[shot.stretch];
  if (stretch.knots) {
    moment.phase = {ReadoutPhase(ReadoutDirection::kLeftToRight, scene.size, pixel),
                    ReadoutPhase(ReadoutDirection::kTopToBottom, scene.size, pixel)};
    const Knots nearby{stretch.knots->TimeOf(shot.first_control - stretch.first_control + 1),
                       stretch.knots->spacing_s, shot.control_count - 3};
    moment.weights =
        nearby.WeightsAt(shot.time_s + 1e-3 * moment.phase.dot(values.segment<2>(kReadoutRight)));
    moment.count = 4;
  }
  const Pose blend = WeightedSum(std::span(moment.weights.value).first(moment.count),
                                 controls.subspan(moment.weights.first));
  moment.board_from_camera = {blend.rotation.normalized(), blend.translation};
  moment.unblend = blend.rotation.inverse();
  return moment;
}

// One corner's two rows of a row-major Jacobian.
template <int kColumns>
auto RowsOf(double* jacobian, std::ptrdiff_t corner, std::ptrdiff_t columns = kColumns) {
  using Rows = Eigen::Matrix<double, 2, kColumns, Eigen::RowMajor>;
  return Eigen::Map<Rows>(jacobian + 2 * corner * columns, 2, columns);
}

}  // namespace

Pose Stepped(const Pose& control, const double* step) {
  return {control.rotation * Eigen::Quaterniond(1, step[0] / 2, step[1] / 2, step[2] / 2),
          control.translation + Eigen::Vector3d(step + 3)};
}

Eigen::Matrix3d TurnSlope(const Eigen::Quaterniond& relative) {
  return relative.w() * Eigen::Matrix3d::Identity() + CrossMatrix(relative.vec());
}

ShotCost::ShotCost(const Scene& scene, const Shot& shot, const ParameterSet& free, Units units)
    : scene_(scene), shot_(shot), free_(free), units_(units) {
  set_num_residuals(2 * static_cast<int>(shot.corners.size()));
  std::vector<int32_t>& sizes = *mutable_parameter_block_sizes();
  sizes.assign(shot.control_count, kPoseStep);
  if (scene.sliding) sizes.push_back(2);
  if (!free.empty()) sizes.push_back(static_cast<int>(free.size()));
}

bool ShotCost::Evaluate(const double* const* parameters, double* residuals,
                        double** jacobians) const {
  const int slide_block = shot_.control_count;
  const int shared_block = slide_block + (scene_.sliding ? 1 : 0);
  const Pose* at_rest = &scene_.controls[shot_.first_control];
  std::array<Pose, kMaxControls> controls;
  for (int i = 0; i < shot_.control_count; ++i) controls[i] = Stepped(at_rest[i], parameters[i]);
  const Eigen::Vector2d slide_px =
      scene_.sliding ? Eigen::Vector2d(parameters[slide_block]) : shot_.slide_px;
  Eigen::VectorXd values = scene_.values;
  for (size_t i = 0; i < free_.size(); ++i) values[free_[i]] = parameters[shared_block][i];
  const double usual_focal_px = values[kFocal];
  const double zoom = 1 + values[kBreathing] * shot_.nearness;
  values[kFocal] *= zoom;
  if (!(values[kFocal] > 0 && values[kPixelAspect] > 0)) return false;

  const double per_px = units_ == Units::kPixels ? 1 : 1 / scene_.noise_px;
  const std::span<const BoardShape::Term> shape_terms = BoardShape::Terms();
  for (std::ptrdiff_t index = 0; index < std::ssize(shot_.corners); ++index) {
    const ShotCorner& corner = shot_.corners[index];
    const Moment moment = MomentOf(scene_, shot_, corner.pixel, values, controls);
    const Eigen::Matrix3d to_camera = moment.board_from_camera.rotation.conjugate().matrix();
    const Ray ray = to_camera * (scene_.board.Position(corner.point, values) -
                                 moment.board_from_camera.translation);
    std::optional<Projection> projection;
    if (jacobians != nullptr) {
      projection = ProjectWithSlopes(scene_.model, values, ray);
    } else if (const auto pixel = ProjectUnchecked(scene_.model, values, ray)) {
      projection.emplace().pixel = *pixel;
    }
    if (!projection) return false;

    const Eigen::Vector2d error = per_px * (projection->pixel + slide_px - corner.pixel);
    const auto [gain, bend] = units_ == Units::kPixels || scene_.plain
                                  ? Softened{}
                                  : Soften(error.squaredNorm(), kOutlierScale);
    Eigen::Map<Eigen::Vector2d>(residuals + 2 * index) = gain * error;
    if (jacobians == nullptr) continue;

    const Eigen::Matrix2d by_pixel =
        per_px * (gain * Eigen::Matrix2d::Identity() + bend * error * error.transpose());
    const Eigen::Matrix<double, 2, 3> by_ray = by_pixel * projection->by_ray;
    const Eigen::Matrix<double, 2, 3> by_turn = by_ray * CrossMatrix(ray);
    const Eigen::Matrix<double, 2, 3> by_point = by_ray * to_camera;
    for (int i = 0; i < shot_.control_count; ++i) {
      auto rows = RowsOf<kPoseStep>(jacobians[i], index);
      rows.setZero();
      const int place = i - moment.weights.first;
      if (place < 0 || place >= moment.count) continue;
      const double weight = moment.weights.value[place];
      rows.leftCols<3>() = weight * by_turn * TurnSlope(moment.unblend * at_rest[i].rotation);
      rows.rightCols<3>() = -weight * by_point;
    }
    if (scene_.sliding) RowsOf<2>(jacobians[slide_block], index) = by_pixel;
    if (free_.empty()) continue;

    const Pose rate = WeightedSum(std::span(moment.weights.slope_per_s).first(moment.count),
                                  std::span(controls).subspan(moment.weights.first));
    const Eigen::Vector2d by_time_ms =
        1e-3 *
        (by_turn * (2 * (moment.unblend * rate.rotation).vec()) - by_point * rate.translation);
    Eigen::Matrix<double, 2, kFirstShapeTerm> by_camera;
    by_camera.leftCols<kLensParameters>() = by_pixel * projection->by_lens;
    by_camera.middleCols<2>(kReadoutRight) = by_time_ms * moment.phase.transpose();
    by_camera.col(kBreathing) = by_camera.col(kFocal) * usual_focal_px * shot_.nearness;
    by_camera.col(kFocal) *= zoom;
    auto shared = RowsOf<Eigen::Dynamic>(jacobians[shared_block], index, std::ssize(free_));
    for (int column = 0; const int parameter : free_) {
      const int term = parameter - kFirstShapeTerm;
      if (term < 0) {
        shared.col(column++) = by_camera.col(parameter);
      } else {
        shared.col(column++) =
            by_point.col(shape_terms[term].axis) * scene_.board.Displacement(corner.point, term);
      }
    }
  }
  return true;
}

}  // namespace plumbline::solve
