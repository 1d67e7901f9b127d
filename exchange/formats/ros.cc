// camera_info as YAML, as an echoed message, or as the calibrator's older ost.txt. The projection
// matrix describes the rectified picture, so it is never read.

#include <algorithm>
#include <cctype>
#include <map>

#include <fmt/format.h>

#include "plumbline/camera/text_file.h"
#include "plumbline/exchange/format.h"

namespace plumbline {
namespace {

bool IsRosYaml(const JsonField& root) {
  return FindAny(root, {"camera_matrix", "K"}) &&
         FindAny(root, {"distortion_model", "projection_matrix"});
}

bool IsRosIni(std::span<const Words> lines) {
  return std::ranges::any_of(
      lines, [](const Words& words) { return Lowercase(std::string(words[0])) == "[image]"; });
}

// A failed calibration's nan is a value: to pass over it would shift the values after it.
bool IsIniLabel(std::string_view word) {
  const std::string lower = Lowercase(std::string(word));
  return (lower[0] == '[' || std::isalpha(static_cast<unsigned char>(lower[0])) != 0) &&
         lower != "nan" && lower != "inf";
}

// A [section] holds labels, each followed by its numbers. A camera is two sections: [image], and
// one with its name.
Json ChooseIniCamera(const Reading& in) {
  static const std::map<std::string, std::string> keys = {
      {"width", "width"},
      {"height", "height"},
      {"camera", "camera_matrix"},
      {"distortion", "distortion_coefficients"}};
  std::vector<std::string> names;
  std::vector<Json> cameras(1, Json::object());
  std::string section;
  auto key = keys.end();
  for (const Words& words : WordsByLine(in.text)) {
    const std::string first = Lowercase(std::string(words[0]));
    if (first.starts_with('[')) section = first.substr(1, first.size() - 2);
    if (IsIniLabel(first)) {
      key = keys.find(first);
      if (key != keys.end() && cameras.back().contains(key->second))
        cameras.push_back(Json::object());
      if (first == "camera") names.push_back(section);
    }
    if (key == keys.end()) continue;
    for (auto word = std::ranges::find_if_not(words, IsIniLabel); word != words.end(); ++word) {
      cameras.back()[key->second] += ValueOfWord(*word);
    }
  }
  if (names.size() != cameras.size()) in.Refuse("lacks a camera matrix; add it");
  Json camera = cameras[in.ChooseCamera(names)];
  for (const char* side : {"width", "height"}) {
    if (camera[side].size() == 1) camera[side] = Json(camera[side][0]);
  }
  return camera;
}

std::optional<Distortion> FindRosModel(const Reading& in, const JsonField& camera) {
  const auto field = camera.Find("distortion_model");
  if (!field) return std::nullopt;
  const std::string name = Lowercase(field->Text());
  if (name == "plumb_bob" || name == "rational_polynomial") return BrownConrady{};
  if (name != "equidistant" && name != "fisheye") in.RefuseModel(name);
  return Fisheye{};
}

Profile ReadRosCamera(Reading& in, const JsonField& camera) {
  const auto either = [&](std::string_view in_file, std::string_view in_message) {
    return camera.Find(in_message) ? camera[in_message] : camera[in_file];
  };
  const auto roi = camera.Find("roi");
  if (std::max(NumberOr(camera, "binning_x", 0), NumberOr(camera, "binning_y", 0)) > 1 ||
      (roi && NumberOr(*roi, "width", 0) > 0)) {
    in.notes.emplace_back(
        "this is the whole sensor's profile; apply its roi and binning with `plumbline convert "
        "--crop` and `--scale`");
  }
  const auto size = FindSize(camera, "image_width", "image_height");
  return {in.Size(size ? size : FindSize(camera, "width", "height")),
          Lens(PinholeFromMatrix(either("camera_matrix", "K")),
               in.OpenCvDistortion(Numbers(either("distortion_coefficients", "D")),
                                   FindRosModel(in, camera)))};
}

Profile ReadRos(Reading& in) {
  if (IsRosYaml(in.root)) return ReadRosCamera(in, in.root);
  const Json camera = ChooseIniCamera(in);
  return ReadRosCamera(in, {camera, in.file});
}

std::string WriteRos(Writing& out) {
  out.NoteReadout();
  out.NoteRaysPastRightAngle();
  const auto matrix = [](std::string_view key, size_t rows, const std::vector<double>& values) {
    return fmt::format("{}:\n  rows: {}\n  cols: {}\n  data: [{}]\n", key, rows,
                       values.size() / rows, Decimals(values));
  };
  const auto [fx, fy, cx, cy] = out.pinhole();
  const std::vector<double> coefficients = OpenCvCoefficients(out.distortion());
  const char* pinhole_model = coefficients.size() == 5 ? "plumb_bob" : "rational_polynomial";
  return fmt::format("image_width: {}\nimage_height: {}\ncamera_name: camera\n",
                     out.profile.image_size.width, out.profile.image_size.height) +
         matrix("camera_matrix", 3, CameraMatrix(out.pinhole())) +
         fmt::format("distortion_model: {}\n", out.is_fisheye() ? "equidistant" : pinhole_model) +
         matrix("distortion_coefficients", 1, coefficients) +
         matrix("rectification_matrix", 3, CameraMatrix({})) +
         matrix("projection_matrix", 3, {fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0});
}

}  // namespace

Format RosFormat() {
  return {.name = "ros",
          .label = "ROS",
          .claims_lines = IsRosIni,
          .claims_tree = IsRosYaml,
          .read = ReadRos,
          .write = WriteRos};
}

}  // namespace plumbline
