#pragma once

// A lens's picture is pulled from pinhole views. One is enough for most lenses; a fisheye, or a
// picture too large for a texture, is cut into tiles that each have a view turned towards them.

#include <vector>

#include <Eigen/Geometry>

#include "plumbline/camera/profile.h"

namespace plumbline {

struct PinholeView {
  Eigen::Quaterniond camera_from_view = Eigen::Quaterniond::Identity();
  Pinhole pinhole;  // In texels.
  ImageSize size;

  PinholeView Padded(const Eigen::Vector2i& margin) const;
  PinholeView Shrunk(int factor) const;
};

struct ViewTile {
  Eigen::AlignedBox2i pixels;  // Its first and last.
  PinholeView view;
  // The texels that each of its rows and columns reads.
  std::vector<Eigen::AlignedBox2d> row_texels;
  std::vector<Eigen::AlignedBox2d> column_texels;

  ImageSize size() const { return {pixels.sizes().x() + 1, pixels.sizes().y() + 1}; }
  // The texels of the lines that are read between two phases; empty if there are none.
  Eigen::AlignedBox2i TexelsRead(ReadoutDirection direction, ImageSize frame, double first_phase,
                                 double last_phase) const;
};

// Every view has at least `supersampling` texels along each side of each pixel. Parts of the frame
// where the lens has no answer may have no tile.
std::vector<ViewTile> PlanTiles(const Lens& lens, ImageSize frame, int supersampling);

}  // namespace plumbline
