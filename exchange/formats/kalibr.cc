// A camchain. Its line_delay is in seconds a row, counted from row 0.

#include <fmt/core.h>

#include "plumbline/camera/text_file.h"
#include "plumbline/exchange/format.h"

namespace plumbline {
namespace {

std::vector<std::string> KalibrCameras(const JsonField& root) {
  std::vector<std::string> names = root.Keys();
  std::erase_if(names, [&](const std::string& name) {
    const auto camera = root.Find(name);
    return !(camera && camera->json().is_object() && camera->Find("intrinsics"));
  });
  return names;
}

Distortion ReadKalibrDistortion(const Reading& in, const JsonField& camera) {
  const std::string model = Lowercase(camera["distortion_model"].Text());
  if (model == "none") return BrownConrady{};
  if (model != "radtan" && model != "equidistant") in.RefuseModel(model);
  return in.OpenCvDistortion(Numbers(camera["distortion_coeffs"]), model == "radtan"
                                                                       ? Distortion(BrownConrady{})
                                                                       : Distortion(Fisheye{}));
}

Profile ReadKalibr(Reading& in) {
  const JsonField camera = in.root[KalibrCameras(in.root)[in.camera]];
  if (const std::string model = Lowercase(camera["camera_model"].Text()); model != "pinhole") {
    in.RefuseModel(model);
  }
  const std::vector<double> k = Numbers(camera["intrinsics"], 4);
  const auto resolution = camera.Find("resolution");
  Profile profile{in.Size(resolution ? std::optional(SizeFrom(*resolution)) : std::nullopt),
                  Lens({k[0], k[1], k[2], k[3]}, ReadKalibrDistortion(in, camera))};
  for (const auto& [key, ms] : {std::pair{"line_delay_nanoseconds", 1e-6}, {"line_delay", 1e3}}) {
    if (const auto delay = camera.Find(key)) {
      profile.rolling_shutter = GivenReadout(AnyNumber(*delay) * ms * profile.image_size.height);
    }
  }
  return profile;
}

std::string KalibrLineDelay(Writing& out) {
  if (!out.profile.rolling_shutter.shutter) return "";
  const double delay_s = out.SecondsPerPixel().y();
  if (out.has_rolling_shutter() && delay_s == 0) {
    out.NoteReadout();
    out.Note(
        "Kalibr's line_delay runs by rows; it would be written for pictures turned with --rotate");
    return "";
  }
  if (delay_s < 0) out.Note("line_delay is negative, as this camera reads from the bottom up");
  if (delay_s != 0) {
    out.Note(fmt::format("Kalibr stamps a frame at row 0: add {:.6g} s to the middle line's time",
                         -delay_s * MiddlePixel(out.profile.image_size).y()));
  }
  return fmt::format("  line_delay: {}\n", Decimal(delay_s));
}

std::string WriteKalibr(Writing& out) {
  out.NoteRaysPastRightAngle();
  const auto [fx, fy, cx, cy] = out.pinhole();
  const std::vector<double> coefficients = OpenCvCoefficients(out.distortion());
  return fmt::format(
      "cam0:\n"
      "  cam_overlaps: []\n"
      "  camera_model: pinhole\n"
      "  intrinsics: [{}]\n"
      "  distortion_model: {}\n"
      "  distortion_coeffs: [{}]\n"
      "  resolution: [{}, {}]\n"
      "  rostopic: /cam0/image_raw\n{}",
      Decimals({fx, fy, cx, cy}), out.is_fisheye() ? "equidistant" : "radtan",
      Decimals(std::span(coefficients).first(4)), out.profile.image_size.width,
      out.profile.image_size.height, KalibrLineDelay(out));
}

}  // namespace

Format KalibrFormat() {
  return {.name = "kalibr",
          .label = "Kalibr",
          .claims_tree = [](const JsonField& root) { return !KalibrCameras(root).empty(); },
          .cameras = [](const Reading& in) { return KalibrCameras(in.root); },
          .read = ReadKalibr,
          .write = WriteKalibr,
          .pinhole_form = LensForm::kWithoutK3};
}

}  // namespace plumbline
