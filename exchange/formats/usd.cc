// A UsdGeomCamera, which is a pinhole, with the attributes from which Omniverse takes a lens.

#include <fmt/format.h>

#include "plumbline/exchange/format.h"

namespace plumbline {
namespace {

std::string OmniverseAttributes(const Writing& out) {
  const std::string_view model = out.is_fisheye() ? "opencvFisheye" : "opencvPinhole";
  std::string text = fmt::format(
      "    token omni:lensdistortion:model = \"{0}\"\n"
      "    int2 omni:lensdistortion:{0}:imageSize = ({1}, {2})\n",
      model, out.profile.image_size.width, out.profile.image_size.height);
  const auto add = [&](std::string_view name, double value) {
    text += fmt::format("    float omni:lensdistortion:{}:{} = {}\n", model, name, Decimal(value));
  };
  const auto [fx, fy, cx, cy] = out.pinhole();
  for (const auto& [name, value] : {std::pair{"fx", fx}, {"fy", fy}, {"cx", cx}, {"cy", cy}}) {
    add(name, value);
  }
  for (const std::string_view name : CoefficientNames(out.distortion())) {
    add(name, CoefficientOf(out.distortion(), name));
  }
  if (!out.is_fisheye()) {
    for (const char* thin_prism : {"s1", "s2", "s3", "s4"}) add(thin_prism, 0);
  }
  return text;
}

std::string WriteUsd(Writing& out) {
  out.NoteReadout();
  // A camera that is framed for an ST map must stay a pinhole.
  const bool has_lens = !out.options.ideal && out.distortion() != Distortion(BrownConrady{});
  if (has_lens) {
    out.Note(
        "only Omniverse and Isaac Sim read the distortion; for other renderers write this and "
        "stmap-distort, both with --framing all");
  } else if (out.options.ideal) {
    out.Note("this is the ideal camera; stmap-distort with the same framing adds the lens");
  }
  const IdealCamera ideal = out.Frame(Framing::kSame);
  const ImageSize size = ideal.size;
  const auto [fx, fy, cx, cy] = ideal.pinhole;
  const double focal_mm = fx * out.options.sensor_width_mm / size.width;
  // Optics are in tenths of the stage's unit: millimetres, on a stage in centimetres.
  return fmt::format(
      "#usda 1.0\n(\n    defaultPrim = \"Camera\"\n    metersPerUnit = 0.01\n    upAxis = "
      "\"Y\"\n)\n\n"
      "# For pictures of {}x{} pixels.\n"
      "def Camera \"Camera\"{}\n{{\n"
      "    token projection = \"perspective\"\n"
      "    float focalLength = {}\n"
      "    float horizontalAperture = {}\n"
      "    float verticalAperture = {}\n"
      "    float horizontalApertureOffset = {}\n"
      "    float verticalApertureOffset = {}\n"
      "{}}}\n",
      size.width, size.height,
      has_lens ? fmt::format(" (\n    prepend apiSchemas = [\"OmniLensDistortionOpenCv{}API\"]\n)",
                             out.is_fisheye() ? "Fisheye" : "Pinhole")
               : "",
      Decimal(focal_mm), Decimal(out.options.sensor_width_mm), Decimal(focal_mm * size.height / fy),
      Decimal(focal_mm * (MiddlePixel(size).x() - cx) / fx),
      Decimal(focal_mm * (cy - MiddlePixel(size).y()) / fy),
      has_lens ? OmniverseAttributes(out) : "");
}

}  // namespace

Format UsdFormat() {
  return {.name = "usd", .label = "USD", .write = WriteUsd, .has_ideal_camera = true};
}

}  // namespace plumbline
