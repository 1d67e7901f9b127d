#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "plumbline/calib/detect/pyramid.h"

namespace plumbline::detect {

// A corner's column and row; also names the square to its right and below.
struct Label {
  int column = 0;
  int row = 0;

  Label operator+(Label other) const { return {column + other.column, row + other.row}; }
  Label operator-(Label other) const { return {column - other.column, row - other.row}; }
  Label operator*(int times) const { return {column * times, row * times}; }
  // By quarter turns, clockwise in the picture.
  Label Turned(int turns) const {
    return (turns & 3) == 0 ? *this : Label{-row, column}.Turned(turns - 1);
  }
  bool even() const { return ((column + row) & 1) == 0; }
  auto operator<=>(const Label&) const = default;
};

// Right, down, left, up: each is a quarter turn of the one before.
inline constexpr std::array<Label, 4> kSides = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

inline int Along(Label label, int side) {
  return label.column * kSides[side].column + label.row * kSides[side].row;
}

// The picture's steps from a corner to the next column and to the next row.
using Axes = std::array<Vec2, 2>;

struct Marker {
  Label square;
  int id = 0;
};

// The ChArUco markers in a grid's white squares.
struct Markers {
  std::string_view dictionary;
  int turns = 0;  // After any mirroring, turns the grid's labels so that markers are upright.
  bool mirrored = false;  // Columns and rows must first be exchanged.
  float inset = 0;        // The width of the white band around each, in squares.
  std::vector<Marker> found;
};

// Connected corners of a checkered pattern in one picture. Its labels start anywhere, but rows turn
// clockwise from columns, and the square named (0, 0) is dark.
struct Grid {
  std::map<Label, Vec2> corners;
  // For each of kSides: the pattern is seen to end there, rather than to leave the view.
  std::array<bool, 4> closed = {};
  std::optional<Markers> markers;

  const Vec2* Find(Label label) const;
  // From the nearest neighbours; nothing if there are none along one of the axes.
  std::optional<Axes> AxesAt(Label label) const;
  // Where the neighbours put a corner.
  std::optional<Vec2> Predict(Label label) const;
  // A square's corners, clockwise from its label, if all four are known.
  std::optional<std::array<Vec2, 4>> Square(Label label) const;

  // How far the labels reach towards each of kSides.
  std::array<int, 4> Reach() const;
  int ClosedSides() const;
  float AreaPx() const;
  // Removes corners that belong to no whole square; the commonest strays are among them.
  void Prune();
};

}  // namespace plumbline::detect
