#include "plumbline/calib/detect/grow.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "plumbline/calib/corners.h"
#include "plumbline/calib/detect/locate.h"

namespace plumbline::detect {
namespace {

// Whether one edge runs all the way along `step`; it does not if corners lie between its ends.
bool Joined(const Pyramid& pyramid, const Vec2& from, const Vec2& step, const Vec2& to_dark) {
  constexpr int kSamples = 8;
  const float aside_px = std::max(0.06F * step.norm(), 0.7F);
  const int level = pyramid.LevelFor(0.7F * aside_px);
  Eigen::Array<float, kSamples, 1> dark = Eigen::Array<float, kSamples, 1>::Zero();
  Eigen::Array<float, kSamples, 1> light = dark;
  const Vec2 start = from + 0.22F * step;
  pyramid.AddLine(level, start + aside_px * to_dark, 0.08F * step, kSamples, dark.data());
  pyramid.AddLine(level, start - aside_px * to_dark, 0.08F * step, kSamples, light.data());
  return (light > dark).all();
}

// The step to the next corner along one of the seed's edges: a saddle whose colours are the seed's,
// exchanged. The nearest such may be part of a marker, or clutter.
std::optional<Vec2> StepToNeighbour(const Pyramid& pyramid, const Saddle& seed,
                                    const Vec2& direction, const Vec2& to_dark,
                                    std::span<const Saddle> saddles) {
  constexpr size_t kMostTried = 10;
  std::vector<Vec2> steps;
  for (const Saddle& other : saddles) {
    const Vec2 step = other.position - seed.position;
    const float ahead = step.dot(direction);
    // The rarely true test comes first, which keeps this branch predictable.
    if (std::abs(Cross(step, direction)) < 0.3F * std::min(ahead, seed.longest_square_px) &&
        ahead > 3 && ahead < seed.longest_square_px &&
        std::abs(Cross(other.first_edge, seed.second_edge)) < 0.45F &&
        std::abs(Cross(other.second_edge, seed.first_edge)) < 0.45F) {
      steps.push_back(step);
    }
  }
  std::ranges::sort(steps, {}, [](const Vec2& step) { return step.squaredNorm(); });
  for (const Vec2& step : std::span(steps).first(std::min(steps.size(), kMostTried))) {
    if (Joined(pyramid, seed.position, step, to_dark)) return step;
  }
  return std::nullopt;
}

class Grower {
 public:
  explicit Grower(const Pyramid& pyramid) : pyramid_(pyramid) {}

  bool Plant(const Vec2& origin, const Axes& axes) {
    return std::ranges::all_of(
        std::to_array<Label>({{0, 0}, {1, 0}, {0, 1}, {1, 1}}), [&](Label at) {
          return TryToAdd(at, origin + at.column * axes[0] + at.row * axes[1], axes, 0);
        });
  }

  // Breadth first. A place that fails is tried again as each further neighbour improves the guess.
  Grid Grow() && {
    for (; !frontier_.empty(); frontier_.pop_front()) {
      const auto [label, neighbours_contrast] = frontier_.front();
      if (grid_.corners.contains(label)) continue;
      if (std::max(std::abs(label.column), std::abs(label.row)) >= kMaxBoardSide) continue;
      const auto guess = grid_.Predict(label);
      const auto axes = guess ? grid_.AxesAt(label) : std::nullopt;
      if (axes) TryToAdd(label, *guess, *axes, 0.3F * neighbours_contrast);
    }
    grid_.Prune();
    return std::move(grid_);
  }

 private:
  bool TryToAdd(Label label, const Vec2& guess, const Axes& axes, float least_contrast) {
    const auto corner = LocateCorner(pyramid_, label, guess, axes);
    if (!corner || corner->contrast < least_contrast) return false;
    grid_.corners[label] = corner->position;
    for (const Label side : kSides) frontier_.emplace_back(label + side, corner->contrast);
    return true;
  }

  const Pyramid& pyramid_;
  Grid grid_;
  std::deque<std::pair<Label, float>> frontier_;
};

// Whether, going out from a corner on the rim, the dark outer square gives way to a white margin.
bool MarginBeyond(const Pyramid& pyramid, const Grid& grid, Label label, int side) {
  const auto axes = grid.AxesAt(label);
  const auto next = grid.Predict(label + kSides[side]);
  if (!axes || !next) return false;
  const Vec2 corner = grid.corners.at(label);
  const Vec2 outwards = *next - corner;
  const Vec2 to_dark = (*axes)[(side + 1) % 2] * (label.even() == (side < 2) ? 0.4F : -0.4F);
  if (pyramid.DistanceToBorder(corner + 1.25F * outwards + to_dark) < 0) return false;

  const int level = pyramid.LevelFor(0.08F * outwards.norm());
  Eigen::Array<float, 12, 1> dark = Eigen::Array<float, 12, 1>::Zero();
  Eigen::Array<float, 12, 1> light = dark;
  pyramid.AddLine(level, corner + 0.2F * outwards + to_dark, 0.1F * outwards, 12, dark.data());
  pyramid.AddLine(level, corner + 0.2F * outwards - to_dark, 0.1F * outwards, 12, light.data());
  // Both are white in a margin; on a pattern that goes on, they swap.
  return dark.min(light).maxCoeff() > dark[0] + 0.65F * (light.maxCoeff() - dark[0]);
}

// A thin margin against dark clutter can pass for a few corners. A true last row is mostly there,
// wherever it is in the picture.
void TrimStrayRows(const Pyramid& pyramid, Grid& grid) {
  for (int side = 0; side < 4 && !grid.corners.empty(); ++side) {
    const int last = grid.Reach()[side];
    int present = 0;
    int missing = 0;
    for (const auto& [label, position] : grid.corners) {
      if (Along(label, side) != last - 1) continue;
      if (grid.Find(label + kSides[side]) != nullptr) {
        ++present;
      } else if (const auto guess = grid.Predict(label + kSides[side])) {
        missing += pyramid.DistanceToBorder(*guess) > 2 * kBorderPx ? 1 : 0;
      }
    }
    if (missing < 2 * present) continue;
    std::erase_if(grid.corners,
                  [&](const auto& corner) { return Along(corner.first, side) == last; });
    grid.Prune();
  }
}

void FindClosedSides(const Pyramid& pyramid, Grid& grid) {
  const std::array<int, 4> reach = grid.Reach();
  for (int side = 0; side < 4; ++side) {
    int rim = 0;
    int margins = 0;
    for (const auto& [label, position] : grid.corners) {
      if (Along(label, side) != reach[side]) continue;
      ++rim;
      margins += MarginBeyond(pyramid, grid, label, side) ? 1 : 0;
    }
    grid.closed[side] = margins >= 2 && 5 * margins >= 2 * rim;
  }
}

}  // namespace

std::optional<Grid> GrowGrid(const Pyramid& pyramid, const Saddle& seed,
                             std::span<const Saddle> saddles) {
  for (const float sign : {1.0F, -1.0F}) {
    const Vec2 first = sign * seed.first_edge;
    const Vec2 second = sign * seed.second_edge;
    const auto u = StepToNeighbour(pyramid, seed, first, second, saddles);
    const auto v = u ? StepToNeighbour(pyramid, seed, second, first, saddles) : std::nullopt;
    if (!v) continue;
    Grower grower(pyramid);
    if (!grower.Plant(seed.position, {*u, *v})) continue;
    Grid grid = std::move(grower).Grow();
    TrimStrayRows(pyramid, grid);
    if (grid.corners.empty()) continue;
    FindClosedSides(pyramid, grid);
    return grid;
  }
  return std::nullopt;
}

}  // namespace plumbline::detect
