#include "plumbline/undistort/warp.h"

#include <cmath>
#include <cstring>
#include <list>
#include <mutex>

#include <fmt/format.h>

#include "plumbline/camera/error.h"
#include "plumbline/undistort/cpu/remap.h"
#include "plumbline/undistort/mesh.h"
#include "plumbline/undistort/points.h"

namespace plumbline {
namespace {

// A warp pulls: each output pixel goes the opposite way to find its source.
FrameMap LensFrameMap(const Profile& profile, const IdealCamera& ideal, Direction direction) {
  const bool undistort = direction == Direction::kUndistort;
  const Pinhole& output = undistort ? ideal.pinhole : profile.lens.pinhole();
  return {.source_size = undistort ? profile.image_size : ideal.size,
          .output_size = undistort ? ideal.size : profile.image_size,
          .source_from_output = [map = PointMap(profile, ideal, Opposite(direction))](
                                    std::span<Pixel> points) { map.Apply(points, points); },
          .domain_centre = {output.cx, output.cy}};
}

void CheckView(const char* role, ConstImageView view, ImageSize frame, const SampleGrid& grid) {
  const auto fits = [](int samples, int step, int pixels) {
    return samples > 0 && std::abs(int64_t{samples} * step - pixels) < step;
  };
  if (!fits(view.size.width, grid.step_x, frame.width) ||
      !fits(view.size.height, grid.step_y, frame.height)) {
    throw Error(fmt::format("the {} is {}x{}, but this warp's is {:g}x{:g}", role, view.size.width,
                            view.size.height, 1.0 * frame.width / grid.step_x,
                            1.0 * frame.height / grid.step_y));
  }
  if (view.channels < 1 || view.channels > 4) {
    throw Error(fmt::format("the {} has {} channels; warp 1 to 4 at a time", role, view.channels));
  }
  if (view.data == nullptr ||
      std::abs(view.row_bytes) < std::ptrdiff_t{view.size.width} * view.pixel_bytes()) {
    throw Error(fmt::format("the {} needs its data, and row_bytes of at least one row", role));
  }
}

}  // namespace

class Warp::State {
 public:
  State(const Profile& profile, const WarpOptions& options)
      : options_(options),
        ideal_(FrameIdealCamera(profile, options.ideal)),
        map_(LensFrameMap(profile, ideal_, options.direction)),
        is_identity_(profile.lens.distortion() == Distortion(BrownConrady{}) &&
                     ideal_ == IdealCamera{profile.image_size, profile.lens.pinhole()}) {
    if (options.backend == Backend::kGpu) throw Error("this build has no GPU back end");
    MeshFor({{}, map_.source_size, map_.output_size});
  }

  const IdealCamera& ideal() const { return ideal_; }
  const FrameMap& map() const { return map_; }

  void Apply(ConstImageView source, ImageView output, const PlaneFormat& format) {
    CheckView("source", source, map_.source_size, format.grid);
    CheckView("output", output, map_.output_size, format.grid);
    if (source.channels != output.channels || source.type != output.type) {
      throw Error("the source and the output must have the same channels and sample type");
    }
    if (source.data == output.data) throw Error("a warp cannot work in place; give it an output");
    if (is_identity_ && source.size == output.size) {
      for (int y = 0; y < source.size.height; ++y) {
        std::memcpy(output.Row<std::byte>(y), source.Row<std::byte>(y),
                    static_cast<size_t>(source.size.width) * source.pixel_bytes());
      }
      return;
    }
    const Mesh& mesh = MeshFor({format.grid, source.size, output.size});
    Remap({source, output, format, options_.interpolation}, mesh, options_.multithreaded);
  }

 private:
  const Mesh& MeshFor(const PlaneLayout& layout) {
    const std::scoped_lock lock(meshes_mutex_);
    for (const Mesh& mesh : meshes_) {
      if (mesh.layout() == layout) return mesh;
    }
    return meshes_.emplace_back(map_, layout, options_.multithreaded);
  }

  WarpOptions options_;
  IdealCamera ideal_;
  FrameMap map_;
  bool is_identity_;
  std::mutex meshes_mutex_;
  std::list<Mesh> meshes_;
};

Warp::Warp(const Profile& profile, const WarpOptions& options)
    : state_(std::make_shared<State>(profile, options)) {}

ImageSize Warp::source_size() const { return state_->map().source_size; }
ImageSize Warp::output_size() const { return state_->map().output_size; }
const IdealCamera& Warp::ideal_camera() const { return state_->ideal(); }
Backend Warp::backend() const { return Backend::kCpu; }
std::string Warp::device() const { return RemapInstructionSet(); }

void Warp::Apply(ConstImageView source, ImageView output, const PlaneFormat& format) const {
  state_->Apply(source, output, format);
}

}  // namespace plumbline
