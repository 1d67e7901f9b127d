#include "plumbline/tools/lens_filter.h"

#include "plumbline/undistort/cpu/remap.h"
#include "plumbline/undistort/mesh.h"
#include "plumbline/undistort/points.h"

namespace plumbline {
namespace {

bool HasOverscan(const Plane& plane, ImageSize frame) {
  return plane.pixels.size.width > frame.width || plane.pixels.size.height > frame.height;
}

// An EXR's margins are warped as part of a larger frame, through the same two cameras.
void WarpWithOverscan(const PlannedWarp& plan, const Plane& input, ImageView output) {
  const auto within_margins = [&](Pinhole pinhole) {
    pinhole.cx -= input.format.grid.origin_x_px;
    pinhole.cy -= input.format.grid.origin_y_px;
    return pinhole;
  };
  WarpOptions options = plan.options.warp;
  const bool undistort = options.direction == Direction::kUndistort;
  const Profile camera{
      undistort ? input.pixels.size : output.size,
      Lens(within_margins(plan.camera.lens.pinhole()), plan.camera.lens.distortion())};
  const IdealCamera ideal{undistort ? output.size : input.pixels.size,
                          within_margins(plan.warp.ideal_camera().pinhole)};
  PlaneFormat format = input.format;
  format.grid = {};
  if (ideal == IdealCamera{camera.image_size, camera.lens.pinhole()}) {
    options.ideal = {Framing::kSame};
    return Warp(camera, options).Apply(input.pixels, output, format);
  }
  // No framing names this ideal camera.
  const PointMap points(camera, ideal, Opposite(options.direction));
  const Pinhole& view = undistort ? ideal.pinhole : camera.lens.pinhole();
  const FrameMap map{
      .source_size = input.pixels.size,
      .source_from_output = [&](std::span<Pixel> pixels) { points.Apply(pixels, pixels); },
      .domain_centre = {view.cx, view.cy}};
  Remap({input.pixels, output, format, options.interpolation},
        Mesh(map, {{}, input.pixels.size, output.size}, true), true);
}

}  // namespace

const PlannedWarp& LensFilter::PlanFor(ImageSize input, const std::filesystem::path& file) const {
  const std::scoped_lock lock(mutex_);
  const std::pair size(input.width, input.height);
  if (!plans_.contains(size)) plans_.emplace(size, PlanWarp(options_, profile_, input, file));
  return plans_.at(size);
}

ImageSize LensFilter::OutputSize(ImageSize input, const std::filesystem::path& file) const {
  return PlanFor(input, file).warp.output_size();
}

void LensFilter::Apply(const Picture& input, const Picture& output, FramePlace /*place*/) const {
  const PlannedWarp& planned = PlanFor(input.size, "a frame");
  for (size_t index = 0; index < input.planes.size(); ++index) {
    const Plane& plane = input.planes[index];
    if (HasOverscan(plane, input.size)) {
      WarpWithOverscan(planned, plane, output.planes[index].pixels);
    } else {
      planned.warp.Apply(plane.pixels, output.planes[index].pixels, plane.format);
    }
  }
}

}  // namespace plumbline
