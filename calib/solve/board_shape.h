#pragma once

#include <map>
#include <span>
#include <vector>

#include "plumbline/calib/corners.h"
#include "plumbline/calib/solve/parameters.h"

namespace plumbline::solve {

// Ways in which a board departs from a flat, exact print.
enum class ShapeGroup {
  kPrintScale,  // Squares that are not quite square.
  kBow,         // Quadratic.
  kCurl,        // Up to quartic, with the shortening that bending brings.
  kRipple,      // Up to sixth order.
};

// The board's corners in space, in squares: Legendre polynomials over its face displace them. Terms
// that a change of pose or of overall scale could mimic are left out.
class BoardShape {
 public:
  struct Term {
    ShapeGroup group;
    int axis;  // The direction in which it displaces.
    int x_order;
    int y_order;
    double sigma;  // The usual size of its coefficient, in half-widths of the board.
  };
  static std::span<const Term> Terms();
  static ParameterSet ParametersOf(ShapeGroup group);

  BoardShape() = default;
  // Spans every corner that the views name.
  explicit BoardShape(std::span<const View> views);

  int size() const { return static_cast<int>(labels_.size()); }
  const Eigen::Vector2d& Label(int point) const { return labels_[point]; }
  std::optional<int> PointAt(const Eigen::Vector2d& label) const;
  Eigen::Vector2d middle() const { return middle_; }
  double half_width() const { return half_width_; }

  Eigen::Vector3d Position(int point, const Eigen::VectorXd& values) const;
  // Along the term's axis, for each unit of its coefficient.
  double Displacement(int point, int term) const { return basis_(term, point); }
  // What is left for each corner alone, too fine for the polynomials.
  void Nudge(int point, const Eigen::Vector3d& offset) { unbent_[point] += offset; }

 private:
  std::map<std::pair<double, double>, int> points_;
  std::vector<Eigen::Vector2d> labels_;
  std::vector<Eigen::Vector3d> unbent_;
  Eigen::Vector2d middle_ = Eigen::Vector2d::Zero();
  double half_width_ = 1;
  Eigen::MatrixXd basis_;
};

}  // namespace plumbline::solve
