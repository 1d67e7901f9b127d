#include "plumbline/calib/solve/board_shape.h"

#include <utility>

#include <Eigen/Geometry>

namespace plumbline::solve {
namespace {

double Legendre(int order, double x) {
  double lower = 0;
  double value = 1;
  for (int n = 0; n < order; ++n) {
    lower = std::exchange(value, ((2 * n + 1) * x * value - n * lower) / (n + 1));
  }
  return value;
}

}  // namespace

std::span<const BoardShape::Term> BoardShape::Terms() {
  static const std::vector<Term> terms = [] {
    using enum ShapeGroup;
    std::vector<Term> list = {{kPrintScale, 0, 1, 0, 5e-3}, {kPrintScale, 0, 0, 1, 1e-3}};
    const auto add = [&](ShapeGroup group, int axis, int order, double sigma) {
      for (int y = 0; y <= order; ++y) list.push_back({group, axis, order - y, y, sigma});
    };
    add(kBow, 2, 2, 1e-2);
    add(kCurl, 2, 3, 3e-3);
    add(kCurl, 2, 4, 2e-3);
    for (const int axis : {0, 1}) {
      add(kCurl, axis, 2, 3e-4);
      add(kCurl, axis, 3, 3e-4);
    }
    add(kRipple, 2, 5, 1e-3);
    add(kRipple, 2, 6, 1e-3);
    return list;
  }();
  return terms;
}

ParameterSet BoardShape::ParametersOf(ShapeGroup group) {
  ParameterSet parameters;
  for (int i = 0; i < std::ssize(Terms()); ++i) {
    if (Terms()[i].group == group) parameters.push_back(kFirstShapeTerm + i);
  }
  return parameters;
}

BoardShape::BoardShape(std::span<const View> views) {
  Eigen::AlignedBox2d face;
  for (const View& view : views) {
    for (const auto& [label, pixel] : view.corners) {
      if (!points_.emplace(std::pair(label.x(), label.y()), size()).second) continue;
      labels_.push_back(label);
      unbent_.emplace_back(label.x(), label.y(), 0);
      face.extend(label);
    }
  }
  middle_ = face.center();
  half_width_ = face.sizes().maxCoeff() / 2;
  basis_.resize(std::ssize(Terms()), size());
  for (int point = 0; point < size(); ++point) {
    const Eigen::Vector2d at = 2 * (labels_[point] - middle_).cwiseQuotient(face.sizes());
    for (int i = 0; const Term& term : Terms()) {
      basis_(i++, point) =
          half_width_ * Legendre(term.x_order, at.x()) * Legendre(term.y_order, at.y());
    }
  }
}

std::optional<int> BoardShape::PointAt(const Eigen::Vector2d& label) const {
  const auto found = points_.find({label.x(), label.y()});
  return found == points_.end() ? std::nullopt : std::optional(found->second);
}

Eigen::Vector3d BoardShape::Position(int point, const Eigen::VectorXd& values) const {
  Eigen::Vector3d position = unbent_[point];
  for (int i = 0; const Term& term : Terms()) {
    if (const double value = values[kFirstShapeTerm + i]; value != 0) {
      position[term.axis] += value * basis_(i, point);
    }
    ++i;
  }
  return position;
}

}  // namespace plumbline::solve
