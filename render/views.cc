#include "plumbline/render/views.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace plumbline {
namespace {

using Eigen::AlignedBox2d;
using Eigen::AlignedBox2i;
using Eigen::Vector2d;

constexpr int kMaxViewSide = 4096;
// Half a pixel of filter, and a texel on either side for interpolation.
constexpr double kFilterReachPx = 0.5;
constexpr double kFilterReachTexels = 2;

// A ray, and those a little to its right and below it.
struct RaySample {
  static constexpr double kStepPx = 0.25;
  Ray ray, right, below;
};

std::vector<RaySample> SampleRays(const Lens& lens, const AlignedBox2i& pixels) {
  constexpr int kSteps = 16;
  std::vector<RaySample> samples;
  for (int row = 0; row <= kSteps; ++row) {
    for (int column = 0; column <= kSteps; ++column) {
      const Pixel pixel =
          pixels.min().cast<double>() +
          pixels.sizes().cast<double>().cwiseProduct(Vector2d(column, row)) / kSteps;
      const auto ray = lens.Unproject(pixel);
      const auto right = lens.Unproject(pixel + Pixel(RaySample::kStepPx, 0));
      const auto below = lens.Unproject(pixel + Pixel(0, RaySample::kStepPx));
      if (ray && right && below) samples.push_back({*ray, *right, *below});
    }
  }
  return samples;
}

// A view that has no centre or size yet; nothing if the rays are better shared between two.
std::optional<PinholeView> AimView(const std::vector<RaySample>& samples,
                                   const AlignedBox2i& pixels, int supersampling) {
  Ray mean = Ray::Zero();
  for (const RaySample& sample : samples) mean += sample.ray;
  const Eigen::Quaterniond view_from_camera =
      Eigen::Quaterniond(mean.norm() + mean.z(), mean.y(), -mean.x(), 0).normalized();
  const auto on_plane = [&](const Ray& ray) -> Vector2d {
    return (view_from_camera * ray).hnormalized();
  };
  AlignedBox2d bounds;
  Vector2d least_step = Vector2d::Constant(INFINITY);
  for (const auto& [ray, right, below] : samples) {
    if (!((view_from_camera * ray).z() > 0.5)) return std::nullopt;
    const Vector2d at = on_plane(ray);
    bounds.extend(at);
    least_step =
        least_step.cwiseMin(Vector2d((on_plane(right) - at).norm(), (on_plane(below) - at).norm()));
  }
  const Vector2d focal = supersampling * RaySample::kStepPx * least_step.cwiseInverse();
  const Vector2d texels = bounds.sizes().cwiseProduct(focal);
  const double needed = pixels.cast<double>().volume() * supersampling * supersampling;
  const bool is_wasteful = texels.prod() > 1.8 * needed && pixels.sizes().maxCoeff() > 256;
  if (is_wasteful || !(texels.maxCoeff() < kMaxViewSide)) return std::nullopt;
  return PinholeView{view_from_camera.conjugate(), {focal.x(), focal.y(), 0, 0}};
}

// Goes through every pixel, since near a fold a few of them can reach far.
ViewTile FitTile(const Lens& lens, const AlignedBox2i& pixels, const PinholeView& aimed) {
  ViewTile tile{pixels, aimed};
  const auto [width, height] = tile.size();
  tile.row_texels.resize(height);
  tile.column_texels.resize(width);
  const Eigen::Matrix3d view_from_camera = aimed.camera_from_view.conjugate().toRotationMatrix();
  std::vector<Pixel> row(width);
  std::vector<Ray> rays(width);
  AlignedBox2d bounds;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) row[x] = (pixels.min() + Eigen::Vector2i(x, y)).cast<double>();
    lens.Unproject(row, rays);
    for (int x = 0; x < width; ++x) {
      const Ray ray = view_from_camera * rays[x];
      if (!(ray.z() > 0.2)) continue;
      const Pixel texel = aimed.pinhole.PixelFromNormalised(ray.x() / ray.z(), ray.y() / ray.z());
      tile.row_texels[y].extend(texel);
      tile.column_texels[x].extend(texel);
    }
    bounds.extend(tile.row_texels[y]);
  }
  if (bounds.isEmpty()) bounds.extend(Vector2d::Zero());
  const double texels_per_px = 2 * bounds.sizes().maxCoeff() / std::max(width, height);
  const Vector2d reach = Vector2d::Constant(kFilterReachTexels + kFilterReachPx * texels_per_px);
  const Vector2d centre = (reach - bounds.min()).array().ceil();
  const Eigen::Vector2i size = (bounds.max() + centre + reach).cast<int>().array() + 2;
  tile.view.pinhole.cx = centre.x();
  tile.view.pinhole.cy = centre.y();
  tile.view.size = {size.x(), size.y()};
  for (auto* lines : {&tile.row_texels, &tile.column_texels}) {
    for (AlignedBox2d& box : *lines) {
      if (!box.isEmpty()) box = {box.min() + centre - reach, box.max() + centre + reach};
    }
  }
  return tile;
}

void AddTiles(const Lens& lens, const AlignedBox2i& pixels, int supersampling,
              std::vector<ViewTile>& tiles) {
  const std::vector<RaySample> samples = SampleRays(lens, pixels);
  if (samples.empty()) return;
  if (const auto view = AimView(samples, pixels, supersampling)) {
    tiles.push_back(FitTile(lens, pixels, *view));
    return;
  }
  int axis = 0;
  if (pixels.sizes().maxCoeff(&axis) == 0) return;
  AlignedBox2i first = pixels;
  AlignedBox2i second = pixels;
  first.max()[axis] = pixels.center()[axis];
  second.min()[axis] = first.max()[axis] + 1;
  AddTiles(lens, first, supersampling, tiles);
  AddTiles(lens, second, supersampling, tiles);
}

}  // namespace

PinholeView PinholeView::Padded(const Eigen::Vector2i& margin) const {
  return {camera_from_view,
          {pinhole.fx, pinhole.fy, pinhole.cx + margin.x(), pinhole.cy + margin.y()},
          {size.width + 2 * margin.x(), size.height + 2 * margin.y()}};
}

PinholeView PinholeView::Shrunk(int factor) const {
  return {camera_from_view,
          {pinhole.fx / factor, pinhole.fy / factor, pinhole.cx / factor, pinhole.cy / factor},
          {size.width / factor + 1, size.height / factor + 1}};
}

AlignedBox2i ViewTile::TexelsRead(ReadoutDirection direction, ImageSize frame, double first_phase,
                                  double last_phase) const {
  const auto phase = [&](const Eigen::Vector2i& step) {
    return ReadoutPhase(direction, frame, (pixels.min() + step).cast<double>());
  };
  const bool by_rows = phase({0, 1}) != phase({0, 0});
  const Eigen::Vector2i along = by_rows ? Eigen::Vector2i(0, 1) : Eigen::Vector2i(1, 0);
  const double slack = 3 * std::abs(phase(along) - phase({0, 0}));
  const std::vector<AlignedBox2d>& lines = by_rows ? row_texels : column_texels;
  AlignedBox2d texels;
  for (int line = 0; line < std::ssize(lines); ++line) {
    const double at = phase(line * along);
    if (at >= first_phase - slack && at <= last_phase + slack) texels.extend(lines[line]);
  }
  if (texels.isEmpty()) return {};
  return {texels.min().cast<int>(), Eigen::Vector2i(texels.max().cast<int>().array() + 1)};
}

std::vector<ViewTile> PlanTiles(const Lens& lens, ImageSize frame, int supersampling) {
  std::vector<ViewTile> tiles;
  AddTiles(lens, {Eigen::Vector2i(0, 0), Eigen::Vector2i(frame.width - 1, frame.height - 1)},
           supersampling, tiles);
  return tiles;
}

}  // namespace plumbline
