#include "plumbline/calib/solve/scene.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace plumbline::solve {

bool Scene::has_clips() const {
  return std::ranges::any_of(stretches, [](const Stretch& stretch) { return !!stretch.knots; });
}

Pose Scene::BoardFromCamera(const Shot& shot) const {
  const Stretch& stretch = stretches[shot.stretch];
  if (!stretch.knots) return controls[shot.first_control];
  return Blend(stretch.knots->WeightsAt(shot.time_s),
               std::span(controls).subspan(stretch.first_control));
}

double Scene::MeasuredRadiusPx() const {
  double radius_px = 0;
  for (const Shot& shot : shots) {
    for (const ShotCorner& corner : shot.corners) {
      radius_px = std::max(radius_px, (corner.pixel - values.segment<2>(kCentreX)).norm());
    }
  }
  return radius_px;
}

double Scene::FrameRadiusPx() const {
  const Eigen::Array2d centre = values.segment<2>(kCentreX).array() + 0.5;
  return centre.abs().max((Eigen::Array2d(size.width, size.height) - centre).abs()).matrix().norm();
}

void Scene::SetLens(const Lens& lens) {
  model = lens.distortion();
  StoreLens(lens, values);
  const double half_diagonal_px = std::hypot(size.width, size.height) / 2;
  // Only to keep head-on footage from sending the focal length to infinity.
  priors[kFocal] = {lens.pinhole().fx, 2 * lens.pinhole().fx};
  // Pixels are square to a thousandth, unless the lens or the video format is anamorphic.
  const double aspect = values[kPixelAspect];
  priors[kPixelAspect] = std::abs(aspect - 1) < 0.05 ? Prior{1, 0.001} : Prior{aspect, 0.1};
  priors[kCentreX] = {(size.width - 1) / 2.0, 0.015 * half_diagonal_px};
  priors[kCentreY] = {(size.height - 1) / 2.0, 0.015 * half_diagonal_px};

  // By how much each term usually moves the frame's corners, as a share of their radius.
  const double r = std::hypot(size.width, size.height / aspect) / 2 / lens.pinhole().fx;
  const auto term = [&](double share, int power) { return Prior{0, share / std::pow(r, power)}; };
  const std::array brown_conrady = {term(0.3, 2),  term(0.1, 4), term(0.05, 6), term(1e-3, 1),
                                    term(1e-3, 1), term(0.5, 2), term(0.2, 4),  term(0.1, 6)};
  const std::array fisheye = {term(0.3, 2), term(0.1, 4), term(0.05, 6), term(0.03, 8)};
  std::ranges::copy(is_fisheye() ? std::span<const Prior>(fisheye) : brown_conrady,
                    priors.begin() + kFirstCoefficient);
}

Scene EmptyScene(ImageSize size, const Lens& lens, BoardShape board) {
  Scene scene{.size = size, .board = std::move(board)};
  scene.priors.resize(kFirstShapeTerm);
  scene.priors[kReadoutRight] = scene.priors[kReadoutDown] = {0, 50};
  scene.priors[kBreathing] = {0, 0.02};
  for (const BoardShape::Term& term : BoardShape::Terms()) scene.priors.push_back({0, term.sigma});
  scene.values.setZero(std::ssize(scene.priors));
  scene.SetLens(lens);
  return scene;
}

}  // namespace plumbline::solve
