#include "plumbline/render/gl/film.h"

#include <algorithm>

#include <fmt/core.h>

#include "plumbline/camera/error.h"

namespace plumbline {
namespace {

// How far the fastest surface may move between slices, which are faded into each other.
constexpr double kSliceStepPx = 0.5;
constexpr double kBlurredSliceStepPx = 1;
// Depth and motion take the nearest slice alone.
constexpr double kMeasuredSliceStepPx = 0.25;

int LineCount(const Exposure& exposure) {
  const bool by_rows = exposure.shutter.direction <= ReadoutDirection::kBottomToTop;
  return by_rows ? exposure.size.height : exposure.size.width;
}

int IntervalsForLight(const Shot& shot, double fastest_px_per_s) {
  if (shot.options.slices) return *shot.options.slices - 1;
  const Exposure& exposure = shot.exposure;
  const bool is_blurred = fastest_px_per_s * exposure.open_s > 2;
  const double spacing_s =
      std::max({(is_blurred ? kBlurredSliceStepPx : kSliceStepPx) / fastest_px_per_s,
                exposure.open_s / kMaxBlurSamples, exposure.readout_s() / LineCount(exposure)});
  // Even a slow scene may shake. Those slices cost little, as each has only its own lines.
  const double least = exposure.readout_s() > exposure.open_s ? 8 : 1;
  return static_cast<int>(
      std::clamp<double>(std::ceil(2 * exposure.reach_s() / spacing_s), least, kMaxSlices));
}

}  // namespace

StillView Film::Describe(const Shot& shot, const PinholeView& view) const {
  return {.view = view,
          .exposure = shot.exposure,
          .options = shot.options.shutter,
          .seed_spacing = 4 * shot.options.supersampling,
          .displacement = &displacement_,
          .depth = &depth_,
          .inverse_depth_from_stored = Eigen::Vector2d(-1, 1) / scene_.near_m,
          .motion = &motion_};
}

void Film::DrawDepthAfresh(ImageSize size) {
  canvas_.Target(size, {}, &depth_);
  canvas_.Clear();
  scene_pass_.DrawDepth();
}

void Film::DrawGBuffer(const Shot& shot, Layer& motion, ImageSize size) {
  canvas_.Target(size, {&surfaces_, &motion, &displacement_}, &depth_);
  scene_pass_.DrawGBuffer(shot.lens);
}

void Film::DrawColour(ImageSize size) {
  canvas_.Target(size, {&colour_}, &depth_);
  scene_pass_.DrawColour();
}

// From small G-buffers at the frame's start, middle and end.
Eigen::Vector2d Film::FastestTexelsPerS(const Shot& shot) {
  constexpr double kInstantS = 1e-4;
  const int shrink = 4 * shot.options.supersampling;
  const PinholeView view = shot.tile.view.Shrunk(shrink);
  Eigen::Array4Xf vectors(4, view.size.area());
  Eigen::Array4f longest = Eigen::Array4f::Zero();
  for (const int side : {-1, 0, 1}) {
    const Moment now = MomentAt(shot.time_s + side * shot.exposure.reach_s());
    const auto nearby = [&](double offset_s) {
      Moment moment = MomentAt(now.time_s + offset_s);
      if (shot.options.shutter.method == ShutterMethod::kMatrix) moment.time_s = now.time_s;
      return moment;
    };
    scene_pass_.Place(view, {now, nearby(-kInstantS), nearby(kInstantS)});
    DrawDepthAfresh(view.size);
    DrawGBuffer(shot, motion_, view.size);
    canvas_.Read(motion_, {reinterpret_cast<std::byte*>(vectors.data()), view.size, 4,
                           SampleType::kFloat, std::ptrdiff_t{16} * view.size.width});
    for (const auto& vector : vectors.colwise()) {
      if (vector.allFinite()) longest = longest.max(vector.abs());
    }
  }
  // A jump in an animation shows on only one side, and is no speed.
  return longest.head<2>().min(longest.tail<2>()).cast<double>() * shrink / kInstantS;
}

Uniforms Film::UseSliceShader(const Shot& shot, bool masks_only, double offset_s, double within_s) {
  Uniforms uniforms = canvas_.Use({"lens.glsl", "view.glsl", "readout.glsl", "slice.frag"},
                                  fmt::format("const bool kMasksOnly = {};\n", masks_only));
  SetReadout(uniforms, shot.exposure);
  return uniforms.View(shot.lens, shot.tile.view)
      .Floats("sliceTime", {offset_s})
      .Floats("reach", {within_s});
}

// `draw` can touch only the lines that are read within `within_s` of its slice. A lens bends those
// into a band, which the stencil marks and in which the depth starts afresh.
void Film::ForEachSlice(const Shot& shot, Slices slices, double within_s,
                        const std::function<void(double)>& draw) {
  const ImageSize size = shot.tile.view.size;
  const Exposure& exposure = shot.exposure;
  const Enabled stencil(gl_, GL_STENCIL_TEST);
  for (int slice = 0; slice <= slices.intervals; ++slice) {
    const int mark = 1 + slice % 255;
    canvas_.Target(size, {}, &depth_);
    if (mark == 1) gl_.Clear(GL_STENCIL_BUFFER_BIT);
    const double offset_s = slice * slices.spacing_s() - slices.reach_s;
    const double readout_s = std::max(exposure.readout_s(), 1e-12);
    const Eigen::AlignedBox2i band =
        shot.tile.TexelsRead(exposure.shutter.direction, exposure.size,
                             (offset_s - within_s) / readout_s, (offset_s + within_s) / readout_s);
    if (band.isEmpty()) continue;
    const Enabled scissor(gl_, GL_SCISSOR_TEST);
    gl_.Scissor(band.min().x(), band.min().y(), band.sizes().x() + 1, band.sizes().y() + 1);
    {
      const Enabled depth_test(gl_, GL_DEPTH_TEST);
      gl_.DepthFunc(GL_ALWAYS);
      gl_.DepthRange(1, 1);
      gl_.StencilFunc(GL_ALWAYS, mark, 0xFF);
      gl_.StencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
      UseSliceShader(shot, true, offset_s, within_s);
      canvas_.Draw();
      gl_.DepthRange(0, 1);
    }
    gl_.StencilFunc(GL_EQUAL, mark, 0xFF);
    gl_.StencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    draw(offset_s);
  }
}

void Film::ExposeSlices(const Shot& shot) {
  const PinholeView& view = shot.tile.view;
  const Slices slices{shot.exposure.reach_s(), IntervalsForLight(shot, fastest_px_per_s(shot))};
  const double within_s = shot.exposure.open_s / 2 + slices.spacing_s();
  canvas_.Target(view.size, {&gathered_});
  canvas_.Clear();
  ForEachSlice(shot, slices, within_s, [&](double offset_s) {
    scene_pass_.Place(view, {MomentAt(shot.time_s + offset_s)});
    scene_pass_.DrawDepth();
    DrawColour(view.size);
    canvas_.Target(view.size, {&gathered_}, &depth_);
    UseSliceShader(shot, false, offset_s, within_s)
        .Texture("slice", colour_.name())
        .Floats("sliceSpacing", {slices.spacing_s()})
        .Floats("exposure", {shot.exposure.open_s});
    canvas_.Accumulate();
  });
}

void Film::ExposeStill(const Shot& shot) {
  // A pinhole's picture moves faster beyond its edge than at it.
  const Eigen::Vector2d travel = 1.3 * fastest_texels_per_s_ * shot.exposure.reach_s();
  const ImageSize size = shot.tile.view.size;
  if (travel.maxCoeff() > std::max({size.width, size.height, 256})) {
    throw Error(
        fmt::format("at {:.3f} s the scene crosses the picture within a frame, which only "
                    "the exact method can show",
                    shot.time_s));
  }
  overscan_ = travel.array().ceil().cast<int>();
  const PinholeView view = shot.tile.view.Padded(overscan_);
  const double end_s = shot.exposure.end_s() > 0 ? shot.exposure.end_s() : shot.exposure.reach_s();
  const Moment start = MomentAt(shot.time_s - end_s);
  const Moment end = MomentAt(shot.time_s + end_s);
  const Moment& now = still_moment_.emplace(MomentAt(shot.time_s));
  const auto view_from_picture = [&](const Moment& moment) {
    const Pose camera_from_view{view.camera_from_view};
    return (moment.world_from_camera * camera_from_view).Inverse() * now.world_from_camera *
           camera_from_view;
  };
  still_ = Describe(shot, view);
  still_.times_s = {-end_s, end_s};
  still_.start_from_picture = view_from_picture(start);
  still_.end_from_picture = view_from_picture(end);
  scene_pass_.Place(view, {now, start, end});
  DrawDepthAfresh(view.size);
  if (end_s > 0) DrawGBuffer(shot, motion_, view.size);
  DrawColour(view.size);
}

const Layer& Film::Expose(const Shot& shot) {
  const bool is_instant = shot.exposure.reach_s() == 0;
  fastest_texels_per_s_ = is_instant ? Eigen::Vector2d::Zero() : FastestTexelsPerS(shot);
  if (!is_instant && shot.options.shutter.method == ShutterMethod::kExact) {
    overscan_.setZero();
    still_ = Describe(shot, shot.tile.view);
    still_moment_.reset();
    if (shot.exposure.readout_s() == 0) still_moment_ = MomentAt(shot.time_s);
    ExposeSlices(shot);
    return gathered_;
  }
  ExposeStill(shot);
  if (is_instant) return colour_;
  shutter_pass_.Apply(still_, fastest_px_per_s(shot), false, colour_, gathered_);
  return gathered_;
}

Uniforms Film::Measure(const Shot& shot, double step_s) {
  const PinholeView& view = still_.view;
  const Exposure& exposure = shot.exposure;
  const bool is_moved = still_moment_ && exposure.readout_s() > 0;
  // The other frame reads each surface somewhere between these two times.
  const double spread_s =
      std::clamp(is_moved ? exposure.end_s() : 0, std::abs(step_s) / 16, std::abs(step_s) / 2);
  const auto draw = [&](const Moment& now) {
    scene_pass_.Place(view, {now, MomentAt(now.time_s + step_s - spread_s),
                             MomentAt(now.time_s + step_s + spread_s)});
    scene_pass_.DrawDepth();
    DrawGBuffer(shot, flow_, view.size);
  };
  if (still_moment_) {
    canvas_.Target(view.size, {}, &depth_);
    canvas_.Clear();
    draw(*still_moment_);
  } else {
    const double wanted = fastest_px_per_s(shot) * exposure.readout_s() / kMeasuredSliceStepPx;
    const double intervals = std::min<double>(std::max(wanted, 64.0), LineCount(exposure));
    const Slices slices{exposure.readout_s() / 2, static_cast<int>(intervals)};
    ForEachSlice(shot, slices, 0.501 * slices.spacing_s(),
                 [&](double offset_s) { draw(MomentAt(shot.time_s + offset_s)); });
  }
  if (is_moved) shutter_pass_.ScatterSeeds(still_);
  Uniforms uniforms = canvas_.Use({"lens.glsl", "view.glsl", "readout.glsl", "shutter.glsl",
                                   ShutterPass::MethodFile(still_), "measure.frag"},
                                  fmt::format("const bool kIsStill = {};\n", is_moved));
  shutter_pass_.SetUniforms(uniforms, still_);
  return uniforms.View(shot.lens, view)
      .Texture("surfaces", surfaces_.name())
      .Texture("flow", flow_.name())
      .Floats("flowTimes", {step_s - spread_s, step_s + spread_s})
      .Floats("otherFrameTime", {step_s});
}

}  // namespace plumbline
