#include "plumbline/calib/detect/refine.h"

#include <algorithm>
#include <cmath>

#include <Eigen/LU>

#include "plumbline/calib/detect/locate.h"

namespace plumbline::detect {
namespace {

constexpr int kProfileSamples = 12;
using Profile = Eigen::Array<float, kProfileSamples, 1>;
constexpr float kHalfProfile = (kProfileSamples - 1) / 2.0F;
constexpr float kFinestStepPx = 0.9F;
constexpr float kStepPerBlur = 0.28F;  // A profile spans about three widths of the blurred edge.
constexpr float kEdgeShare = 0.85F;    // How far towards the next corner an edge is followed.

// A row or column near a corner: corner + t tangent + bend t^2 normal, with t in pixels.
struct Edge {
  Vec2 tangent;
  float bend = 0;
  float length_px = 0;    // To the nearer neighbour along it.
  float max_step_px = 0;  // Between a profile's samples, if they are to stay within the squares.
  float step_px = 0;      // The same, suited to the blur.
  Vec2 crossing;          // The other edge's direction, scaled to advance 1 along the normal.

  Vec2 normal() const { return {-tangent.y(), tangent.x()}; }
};

// Fits a parabola through up to five corners in line.
void FollowNeighbours(const Grid& grid, Label label, Label step, Edge& edge) {
  const Vec2 corner = grid.corners.at(label);
  const Vec2 normal = edge.normal();
  Eigen::Matrix3f normal_matrix = Eigen::Matrix3f::Zero();
  Eigen::Vector3f moments = Eigen::Vector3f::Zero();
  int count = 0;
  for (const int steps : {0, 1, -1, 2, -2, 3, -3}) {
    const Vec2* other = count < 5 ? grid.Find(label + step * steps) : nullptr;
    if (other == nullptr) continue;
    const float t = (*other - corner).dot(edge.tangent) / edge.length_px;
    const Eigen::Vector3f powers(1, t, t * t);
    normal_matrix += powers * powers.transpose();
    moments += powers * (*other - corner).dot(normal);
    ++count;
  }
  if (count < 3) return;
  const Eigen::Vector3f parabola = normal_matrix.inverse() * moments;
  if (!parabola.allFinite()) return;
  edge.tangent = (edge.tangent + normal * parabola[1] / edge.length_px).normalized();
  edge.bend = parabola[2] / (edge.length_px * edge.length_px);
}

std::array<Edge, 2> EdgesFrom(const Axes& axes, bool beside_markers) {
  std::array<Edge, 2> edges;
  for (int axis = 0; axis < 2; ++axis) {
    Edge& edge = edges[axis];
    edge.length_px = axes[axis].norm();
    edge.tangent = axes[axis] / edge.length_px;
    const float width_px = axes[1 - axis].dot(edge.normal());
    edge.crossing = axes[1 - axis] / width_px;
    // A marker's black frame is as symmetric as the squares; the code within it is not.
    edge.max_step_px = std::abs(width_px) * (beside_markers ? 0.17F : 0.42F) / kHalfProfile;
    edge.step_px = std::min(edge.max_step_px, std::max(0.6F * edge.max_step_px, kFinestStepPx));
  }
  return edges;
}

struct Match {
  float offset_px = 0;  // Of the true edge, along the normal.
  float weight = 0;
  float mismatch = 0;  // What a shift does not explain, as a share of the contrast.
  float contrast = 0;
  float blur_px = 0;
};

// Explains the difference between two profiles by a shift, allowing each its own lighting.
Match MatchProfiles(const Profile& ahead, const Profile& behind, float step_px) {
  constexpr int kInner = kProfileSamples - 2;
  const Profile mean = (ahead + behind) / 2;
  Profile slope = Profile::Zero();
  slope.segment<kInner>(1) = (mean.tail<kInner>() - mean.head<kInner>()) / 2;
  // Central differences flatten a sharp edge's slope, which would make the shift overshoot.
  Profile sharp_slope = slope;
  sharp_slope.segment<kInner>(1) +=
      (2 * slope.segment<kInner>(1) - slope.tail<kInner>() - slope.head<kInner>()) / 6;

  const Profile shade = (mean - mean.mean()).matrix().normalized();
  const auto unlit = [&](const Profile& profile) -> Profile {
    return profile - profile.mean() - shade * (profile * shade).sum();
  };
  const Profile difference = unlit(ahead - behind);
  const Profile filter = unlit(slope);
  Match match{.weight = (filter * sharp_slope).sum(),
              .contrast = mean.maxCoeff() - mean.minCoeff()};
  if (!(match.weight > 0)) return {.mismatch = 1};
  const float shift = (filter * difference).sum() / match.weight;
  match.offset_px = -shift * step_px / 2;
  match.mismatch =
      std::sqrt((difference - shift * unlit(sharp_slope)).square().mean()) / match.contrast;
  match.blur_px = step_px * match.contrast / sharp_slope.abs().maxCoeff();
  return match;
}

// Matches the stretches from `from_px` to `to_px` on either side of the corner.
Match MatchStretch(const Pyramid& pyramid, const Vec2& corner, const Edge& edge, float from_px,
                   float to_px, int max_lines) {
  const int level = pyramid.LevelFor(edge.step_px * 0.8F);
  const float spacing_px = 1.6F * static_cast<float>(1 << level);
  const int lines = std::clamp(static_cast<int>((to_px - from_px) / spacing_px) + 1, 1, max_lines);
  const Vec2 across = edge.crossing * edge.step_px;
  Profile ahead = Profile::Zero();
  Profile behind = Profile::Zero();
  for (int line = 0; line < lines; ++line) {
    const float t = from_px + (to_px - from_px) * (static_cast<float>(line) + 0.5F) / lines;
    const Vec2 centre = corner + edge.bend * t * t * edge.normal();
    const Vec2 start = t * edge.tangent - kHalfProfile * across;
    pyramid.AddLine(level, centre + start, across, kProfileSamples, ahead.data());
    pyramid.AddLine(level, centre - start, -across, kProfileSamples, behind.data());
  }
  // Where one half of the edge is hidden, or the outer squares were trimmed, the halves differ.
  const float ratio =
      (ahead.maxCoeff() - ahead.minCoeff()) / (behind.maxCoeff() - behind.minCoeff());
  Match match = MatchProfiles(ahead / lines, behind / lines, edge.step_px);
  match.mismatch = std::max(match.mismatch, 0.1F * std::abs(std::log(ratio)));
  return match;
}

// Shortens the edge's profiles until they fit the picture, and returns how far along they can go.
float FitInPicture(const Pyramid& pyramid, const Vec2& corner, Edge& edge) {
  const ImageSize size = pyramid.level(0).size;
  const Eigen::Array2f room =
      corner.array()
          .min(Eigen::Array2f(size.width - 1, size.height - 1) - corner.array())
          .max(1.0F);
  const Eigen::Array2f per_step = edge.crossing.array().abs() * kHalfProfile + 1e-6F;
  edge.step_px = std::min(edge.step_px, (0.7F * room / per_step).minCoeff());
  return ((room - per_step * edge.step_px) / (edge.tangent.array().abs() + 1e-6F)).minCoeff();
}

// One round of matching both edges; returns the corner's move. A quick round also learns the blur.
std::optional<Vec2> MatchEdges(const Pyramid& pyramid, const Vec2& corner,
                               std::array<Edge, 2>& edges, bool quick) {
  constexpr float kWorstMismatch = 0.15F;
  Eigen::Matrix2f normals;
  Vec2 offsets;
  for (int axis = 0; axis < 2; ++axis) {
    Edge& edge = edges[axis];
    const float end_px = std::min(FitInPicture(pyramid, corner, edge), kEdgeShare * edge.length_px);
    // Right at the corner the other edge's blur washes this one out.
    const float start_px = std::min(edges[1 - axis].step_px, 0.25F * end_px);
    const float third_px = (end_px - start_px) / 3;
    const Match inner =
        MatchStretch(pyramid, corner, edge, start_px, start_px + third_px, quick ? 3 : 12);
    if (!(inner.mismatch < (quick ? 2 : 1) * kWorstMismatch)) return std::nullopt;
    float sum = inner.offset_px * inner.weight;
    float weight = inner.weight;
    for (int third = 1; third < 3 && !quick; ++third) {
      const float from_px = start_px + third * third_px;
      const Match outer = MatchStretch(pyramid, corner, edge, from_px, from_px + third_px, 12);
      if (!(outer.mismatch < 0.025F + 2 * inner.mismatch) || outer.contrast < inner.contrast / 2)
        break;
      sum += outer.offset_px * outer.weight;
      weight += outer.weight;
    }
    normals.row(axis) = edge.normal();
    offsets[axis] = std::clamp(sum / weight, -edge.step_px, edge.step_px);
    if (quick)
      edge.step_px =
          std::min(edge.max_step_px, std::max(kStepPerBlur * inner.blur_px, kFinestStepPx));
  }
  return normals.inverse() * offsets;
}

// Repeats until the corner moves less than `settled` profile steps.
bool Settle(const Pyramid& pyramid, Vec2& corner, std::array<Edge, 2>& edges, bool quick) {
  const float settled = quick ? 0.2F : 0.12F;
  for (int round = 0; round < 6; ++round) {
    const float steps_before = edges[0].step_px + edges[1].step_px;
    const auto move = MatchEdges(pyramid, corner, edges, quick);
    if (!move || !move->allFinite()) return false;
    corner += *move;
    const float steps = edges[0].step_px + edges[1].step_px;
    if (move->norm() < settled * steps / 2 && steps > 0.7F * steps_before) return true;
  }
  return quick;
}

}  // namespace

void RefineCorners(const Pyramid& pyramid, Grid& grid) {
  std::map<Label, std::array<Edge, 2>> edges_at;
  for (const bool quick : {true, false}) {
    std::map<Label, Vec2> refined;
    for (auto [label, corner] : grid.corners) {
      std::array<Edge, 2>& edges = edges_at[label];
      if (quick) {
        edges = EdgesFrom(*grid.AxesAt(label), grid.markers.has_value());
      } else {
        for (int axis = 0; axis < 2; ++axis)
          FollowNeighbours(grid, label, kSides[axis], edges[axis]);
      }
      const Vec2 start = corner;
      if (Settle(pyramid, corner, edges, quick) && pyramid.DistanceToBorder(corner) >= kBorderPx &&
          (corner - start).norm() < 0.2F * std::min(edges[0].length_px, edges[1].length_px)) {
        refined.emplace_hint(refined.end(), label, corner);
      }
    }
    grid.corners = std::move(refined);
  }
}

}  // namespace plumbline::detect
