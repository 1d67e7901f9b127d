// A lens profile. It is read as Gyroflow applies it, and to the pixels as they are stored.

#include <cmath>

#include <fmt/format.h>

#include "plumbline/camera/text_file.h"
#include "plumbline/exchange/format.h"

namespace plumbline {
namespace {

// In the order of ReadoutDirection.
constexpr std::array<std::string_view, 4> kGyroflowDirections = {"TopToBottom", "BottomToTop",
                                                                 "LeftToRight", "RightToLeft"};

Distortion GyroflowModel(const Reading& in) {
  if (const auto warp = in.root.Find("digital_lens"); warp && !warp->Text().empty()) {
    in.RefuseModel("the digital lens " + warp->Text());
  }
  if (IsSet(in.root, "is_superview")) in.RefuseModel("the digital lens SuperView");
  if (const double id = NumberOr(in.root, "distortion_model_id", 0); id != 0) {
    in.RefuseModel(fmt::format("distortion_model_id {}", id));
  }
  const auto field = in.root.Find("distortion_model");
  const std::string name = field ? Lowercase(field->Text()) : "opencv_fisheye";
  if (name == "opencv_standard") return BrownConrady{};
  if (name != "opencv_fisheye") in.RefuseModel(name);
  return Fisheye{};
}

// A zoom lens has further calibrations, by its position.
std::vector<std::string> GyroflowPositions(const Reading& in) {
  const auto zoom = in.root.Find("interpolations");
  return zoom && !zoom->json().empty() ? zoom->Keys() : std::vector<std::string>{};
}

RollingShutter GyroflowShutter(const JsonField& root) {
  RollingShutter known;
  if (IsSet(root, "global_shutter")) {
    known = GivenReadout(0);
  } else if (const double readout_ms = NumberOr(root, "frame_readout_time", 0); readout_ms != 0) {
    known = GivenReadout(readout_ms);
    if (const auto direction = root.Find("frame_readout_direction")) {
      known.shutter->direction =
          static_cast<ReadoutDirection>(direction->Choice(kGyroflowDirections));
    }
  }
  if (const double fps = NumberOr(root, "fps", 0); fps != 0) known.frame_rate_hz = fps;
  return known;
}

// An anamorphic picture is calibrated after being stretched.
int StoredSide(Reading& in, int calibrated, std::string_view key) {
  const auto stretch = in.root.Find(key);
  // Gyroflow takes next to nothing for 1.
  if (!stretch || stretch->Number(0, 100) <= 0.01 || AnyNumber(*stretch) == 1) return calibrated;
  const auto stored = static_cast<int>(std::lround(calibrated / AnyNumber(*stretch)));
  in.notes.push_back(fmt::format("{} is undone: {} pixels were stored, and stretched to {}", key,
                                 stored, calibrated));
  return stored;
}

Profile ReadGyroflow(Reading& in) {
  const Distortion model = GyroflowModel(in);
  const std::vector<std::string> positions = GyroflowPositions(in);
  const JsonField calibration = positions.empty() ? in.root["fisheye_params"]
                                                  : in.root["interpolations"][positions[in.camera]];
  const ImageSize calibrated =
      SizeFrom(in.root["calib_dimension"]["w"], in.root["calib_dimension"]["h"]);
  auto [fx, fy, cx, cy] = PinholeFromMatrix(calibration["camera_matrix"]);
  const Pixel middle(calibrated.width / 2.0, calibrated.height / 2.0);
  if (!IsSet(in.root, "asymmetrical") && Pixel(cx, cy) != middle) {
    in.notes.push_back(fmt::format(
        "the principal point is the frame's middle, as in Gyroflow; set \"asymmetrical\": true for "
        "the stored ({:.1f}, {:.1f})",
        std::exchange(cx, middle.x()), std::exchange(cy, middle.y())));
  }
  const auto crop_field = in.root.Find("crop");
  const double crop = crop_field ? crop_field->Number(1e-3, 1e3) : 1;
  const ImageSize size{StoredSide(in, calibrated.width, "input_horizontal_stretch"),
                       StoredSide(in, calibrated.height, "input_vertical_stretch")};
  const double scale_x = 1.0 * size.width / calibrated.width;
  const double scale_y = 1.0 * size.height / calibrated.height;
  std::vector<double> coefficients = Numbers(calibration["distortion_coeffs"]);
  if (coefficients.size() < 12) coefficients.resize(12);
  Profile profile{size,
                  Lens({fx * scale_x / crop, fy * scale_y / crop, cx * scale_x, cy * scale_y},
                       in.OpenCvDistortion(coefficients, model)),
                  GyroflowShutter(in.root)};
  if (const double rms_px = NumberOr(calibration, "RMS_error", 0); rms_px != 0) {
    profile.quality = Quality{.rms_px = rms_px};
  }
  return profile;
}

std::string WriteGyroflow(Writing& out) {
  out.NoteRaysPastRightAngle();
  const auto& [size, lens, known, quality] = out.profile;
  const auto [fx, fy, cx, cy] = lens.pinhole();
  const Json dimension = {{"w", size.width}, {"h", size.height}};
  Json json = {{"name", out.options.file.stem().string()},
               {"calibrated_by", "Plumbline"},
               {"calibrator_version", "1.6.3"},  // Of the layout. Gyroflow refuses a file without.
               {"calib_dimension", dimension},
               {"orig_dimension", dimension},
               {"input_horizontal_stretch", 1.0},
               {"input_vertical_stretch", 1.0},
               {"asymmetrical", true},  // Or else it ignores the principal point.
               {"distortion_model", out.is_fisheye() ? "opencv_fisheye" : "opencv_standard"},
               {"fisheye_params",
                {{"RMS_error", quality ? quality->rms_px.value_or(0) : 0.0},
                 {"camera_matrix", {{fx, 0.0, cx}, {0.0, fy, cy}, {0.0, 0.0, 1.0}}},
                 {"distortion_coeffs", OpenCvCoefficients(lens.distortion())}}},
               {"global_shutter", known.shutter && !out.has_rolling_shutter()},
               {"frame_readout_time", nullptr}};
  if (out.has_rolling_shutter()) {
    json["frame_readout_time"] = known.shutter->readout_ms;
    json["frame_readout_direction"] =
        kGyroflowDirections[static_cast<int>(known.shutter->direction)];
  }
  if (known.frame_rate_hz) json["fps"] = *known.frame_rate_hz;
  return DumpJson(json) + '\n';
}

}  // namespace

Format GyroflowFormat() {
  return {
      .name = "gyroflow",
      .label = "Gyroflow",
      .claims_tree = [](const JsonField& root) { return root.Find("fisheye_params").has_value(); },
      .cameras = GyroflowPositions,
      .read = ReadGyroflow,
      .write = WriteGyroflow};
}

}  // namespace plumbline
