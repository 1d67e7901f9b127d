#include "plumbline/calib/detect/grid.h"

#include <algorithm>
#include <limits>

namespace plumbline::detect {

const Vec2* Grid::Find(Label label) const {
  const auto found = corners.find(label);
  return found == corners.end() ? nullptr : &found->second;
}

std::optional<Axes> Grid::AxesAt(Label label) const {
  Axes axes;
  for (int axis = 0; axis < 2; ++axis) {
    const Label step = kSides[axis];
    const Label aside = kSides[axis + 1];
    // Edges along this axis by their first corner, in groups of growing distance.
    const std::array<std::array<Label, 2>, 4> groups = {{{Label{}, step * -1},
                                                         {aside, aside * -1 - step},
                                                         {aside - step, aside * -1},
                                                         {step, step * -2}}};
    Vec2 sum = Vec2::Zero();
    float count = 0;
    for (size_t group = 0; group < groups.size() && count == 0; ++group) {
      for (const Label offset : groups[group]) {
        const Vec2* from = Find(label + offset);
        const Vec2* to = from != nullptr ? Find(label + offset + step) : nullptr;
        if (to == nullptr) continue;
        sum += *to - *from;
        ++count;
      }
    }
    if (count == 0) return std::nullopt;
    axes[axis] = sum / count;
  }
  return axes;
}

std::optional<Vec2> Grid::Predict(Label label) const {
  Vec2 sum = Vec2::Zero();
  float total = 0;
  const auto vote = [&](const Vec2& position, float weight) {
    sum += weight * position;
    total += weight;
  };
  for (int side = 0; side < 4; ++side) {
    const Label step = kSides[side];
    const Label aside = step.Turned(1);
    const Vec2* near = Find(label + step);
    if (near == nullptr) continue;
    if (const Vec2* second = Find(label + step * 2)) {
      // A third corner shows how perspective and the lens change the step.
      const Vec2* third = Find(label + step * 3);
      if (third != nullptr) vote(3 * (*near - *second) + *third, 1);
      if (third == nullptr) vote(2 * *near - *second, 0.3F);
    }
    const Vec2* beside = Find(label + aside);
    const Vec2* diagonal = beside != nullptr ? Find(label + step + aside) : nullptr;
    if (diagonal != nullptr) vote(*near + *beside - *diagonal, 1);
  }
  if (total == 0) return std::nullopt;
  return sum / total;
}

std::optional<std::array<Vec2, 4>> Grid::Square(Label label) const {
  std::array<Vec2, 4> square;
  for (int side = 0; side < 4; ++side) {
    const Vec2* corner = Find(label);
    if (corner == nullptr) return std::nullopt;
    square[side] = *corner;
    label = label + kSides[side];
  }
  return square;
}

std::array<int, 4> Grid::Reach() const {
  std::array<int, 4> reach{};
  reach.fill(std::numeric_limits<int>::min());
  for (const auto& [label, position] : corners) {
    for (int side = 0; side < 4; ++side) reach[side] = std::max(reach[side], Along(label, side));
  }
  return reach;
}

int Grid::ClosedSides() const { return static_cast<int>(std::ranges::count(closed, true)); }

float Grid::AreaPx() const {
  float area = 0;
  for (const auto& [label, position] : corners) {
    if (const auto square = Square(label)) {
      area += Cross((*square)[2] - (*square)[0], (*square)[3] - (*square)[1]) / 2;
    }
  }
  return area;
}

void Grid::Prune() {
  // Removing such a corner breaks no whole square, so one pass is enough.
  std::erase_if(corners, [this](const auto& corner) {
    return std::ranges::none_of(std::to_array<Label>({{0, 0}, {-1, 0}, {0, -1}, {-1, -1}}),
                                [&](Label offset) { return !!Square(corner.first + offset); });
  });
}

}  // namespace plumbline::detect
