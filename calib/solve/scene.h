#pragma once

#include <optional>
#include <span>
#include <vector>

#include "plumbline/calib/solve/board_shape.h"
#include "plumbline/calib/solve/parameters.h"
#include "plumbline/camera/trajectory.h"

namespace plumbline::solve {

struct ShotCorner {
  int point = 0;  // Into Scene::board.
  Pixel pixel;
  int fold = 0;  // The part of the footage that it is held out with.
};

// A view that takes part in the fit.
struct Shot {
  int view = 0;
  std::vector<ShotCorner> corners;
  int stretch = 0;
  double time_s = 0;
  // The poses in Scene::controls that it depends on: one for a still, five along a spline.
  int first_control = 0;
  int control_count = 1;
  double nearness = 0;  // The board's usual distance over its distance here, less one.
  Eigen::Vector2d slide_px = Eigen::Vector2d::Zero();  // By which a stabiliser moved the frame.
};

// Shots along one spline, or a single still.
struct Stretch {
  int first_shot = 0;
  int shot_count = 1;
  int first_control = 0;
  std::optional<Knots> knots;
  bool anchored = true;

  int control_count() const { return knots ? knots->control_count() : 1; }
};

// Where a ray beyond the measured part of the frame should land, give or take `sigma_px`.
struct Guide {
  Ray ray;
  Pixel pixel;
  double sigma_px = 0;
};

// Everything that a fit reads and moves.
struct Scene {
  ImageSize size;
  Distortion model;
  Eigen::VectorXd values;  // By Parameter.
  std::vector<Prior> priors;
  BoardShape board;
  std::vector<Pose> controls;  // board_from_camera.
  std::vector<Stretch> stretches;
  std::vector<Shot> shots;
  std::vector<Guide> guides;
  int folds = 1;
  int distinct_shots = 0;  // A burst of photos from a tripod counts as one.
  bool sliding = false;    // Whether the shots' slides are fitted.
  bool plain = false;      // As CalibrateOptions::plain_least_squares.

  double noise_px = 1;  // Of one coordinate of a typical corner.
  // How many times less the corners tell than independent ones would, as a ratio of deviations.
  double redundancy = 1;
  // The usual third differences between controls.
  double jerk_rad = 0.02;
  double jerk_squares = 0.5;

  Lens lens() const { return LensOf(model, values); }
  bool is_fisheye() const { return std::holds_alternative<Fisheye>(model); }
  bool has_clips() const;
  std::span<const Shot> ShotsOf(const Stretch& stretch) const {
    return std::span(shots).subspan(stretch.first_shot, stretch.shot_count);
  }
  // When the shot's middle line is read.
  Pose BoardFromCamera(const Shot& shot) const;
  // In the camera's frame.
  Ray BoardNormal(const Shot& shot) const {
    return BoardFromCamera(shot).rotation.conjugate() * Ray::UnitZ();
  }
  // From the principal point.
  double MeasuredRadiusPx() const;
  double FrameRadiusPx() const;

  // Also scales the priors to this lens's field of view.
  void SetLens(const Lens& lens);
};

// With no shots yet, a flat board and no readout.
Scene EmptyScene(ImageSize size, const Lens& lens, BoardShape board);

}  // namespace plumbline::solve
