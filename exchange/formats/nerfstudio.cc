// transforms.json, as nerfstudio and instant-ngp write it. The lens is at the top, or in each
// frame.

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "plumbline/camera/text_file.h"
#include "plumbline/exchange/format.h"

namespace plumbline {
namespace {

constexpr size_t kMaxNerfFrames = 200'000;

// A frame's own lens keys, over those at the top.
Json NerfLensKeys(const JsonField& root, const JsonField& frame) {
  static const Words names =
      WordsByLine(
          "w h fl_x fl_y camera_angle_x camera_angle_y cx cy k1 k2 k3 k4 k5 k6 p1 p2 "
          "distortion_params camera_model is_fisheye latlong equirectangular ftheta_p0")
          .front();
  Json keys = Json::object();
  for (const std::string_view key : names) {
    if (const auto field = frame.Find(key) ? frame.Find(key) : root.Find(key)) {
      // Checked first, since it is copied for every frame.
      if (DumpJson(field->json(), -1).size() > 1000) field->Reject("shorter");
      keys[std::string(key)] = field->json();
    }
  }
  return keys;
}

Json ChooseNerfCamera(const Reading& in) {
  const auto list = in.root.Find("frames");
  if (list && list->json().size() > kMaxNerfFrames) {
    in.Refuse(fmt::format("has over {} frames; keep only the lens's keys", kMaxNerfFrames));
  }
  const std::vector<JsonField> frames = list ? list->Items() : std::vector<JsonField>{};
  Json first = NerfLensKeys(in.root, frames.empty() ? in.root : frames.front());
  const auto is_same = [&](const JsonField& frame) {
    return NerfLensKeys(in.root, frame) == first;
  };
  if (std::ranges::all_of(frames, is_same)) return first;
  std::vector<std::string> names;
  names.reserve(frames.size());
  for (const JsonField& frame : frames) names.push_back(frame["file_path"].Text());
  return NerfLensKeys(in.root, frames[in.ChooseCamera(names)]);
}

bool IsNerfFisheye(const Reading& in, const JsonField& camera) {
  const auto is_set = [&](const char* key) { return camera.Find(key) && camera[key].Boolean(); };
  if (is_set("latlong") || is_set("equirectangular")) in.RefuseModel("a panorama");
  if (camera.Find("ftheta_p0")) in.RefuseModel("f-theta");
  const auto field = camera.Find("camera_model");
  if (!field) return is_set("is_fisheye");
  constexpr std::array<std::string_view, 5> kPinholes = {"opencv", "pinhole", "simple_pinhole",
                                                         "radial", "simple_radial"};
  const std::string model = Lowercase(field->Text());
  if (model == "opencv_fisheye") return true;
  if (std::ranges::count(kPinholes, model) == 0) in.RefuseModel(field->Text());
  if (is_set("is_fisheye")) in.Refuse("its camera_model and is_fisheye disagree; remove one");
  return false;
}

std::optional<double> FindNerfFocal(const JsonField& camera, const std::string& axis, int side) {
  if (const auto focal = camera.Find("fl_" + axis)) return focal->Number(1e-3, 1e9);
  const auto angle = camera.Find("camera_angle_" + axis);
  if (!angle) return std::nullopt;
  return side / 2.0 / std::tan(angle->Number(1e-6, 3.14) / 2);
}

Profile ReadNerfstudio(Reading& in) {
  const Json keys = ChooseNerfCamera(in);
  const JsonField camera(keys, in.file);
  const bool is_fisheye = IsNerfFisheye(in, camera);
  const ImageSize size = in.Size(FindSize(camera, "w", "h"));
  const std::optional<double> fx = FindNerfFocal(camera, "x", size.width);
  if (!fx) in.Refuse("fl_x is missing; add it");
  const double fy = FindNerfFocal(camera, "y", size.height).value_or(*fx);
  const Pinhole pinhole = PinholeFromCornerOrigin(*fx, fy, NumberOr(camera, "cx", size.width / 2.0),
                                                  NumberOr(camera, "cy", size.height / 2.0));
  std::vector<double> k;
  for (const char* key : {"k1", "k2", "k3", "k4", "p1", "p2"})
    k.push_back(NumberOr(camera, key, 0));
  if (const auto all = camera.Find("distortion_params")) k = Numbers(*all, 6);
  if (NumberOr(camera, "k5", 0) != 0 || NumberOr(camera, "k6", 0) != 0) {
    in.RefuseModel("one with k5 or k6, which nerfstudio does not define");
  }
  if (is_fisheye) {
    if (k[4] != 0 || k[5] != 0) in.RefuseModel("a fisheye with p1 and p2");
    return {size, Lens(pinhole, Fisheye{{k[0], k[1], k[2], k[3]}})};
  }
  if (k[3] != 0) in.RefuseModel("OPENCV with a k4, which multiplies r^8 there");
  return {size, Lens(pinhole, BrownConrady{{k[0], k[1], k[2], k[4], k[5]}})};
}

std::string WriteNerfstudio(Writing& out) {
  out.NoteReadout({0.5, 0.5});
  out.NoteRaysPastRightAngle();
  out.Note("\"frames\" is empty: add each picture's file_path and transform_matrix");
  const auto [fx, fy, cx, cy] = out.pinhole();
  Json json = {{"camera_model", out.is_fisheye() ? "OPENCV_FISHEYE" : "OPENCV"},
               {"w", out.profile.image_size.width},
               {"h", out.profile.image_size.height},
               {"fl_x", fx},
               {"fl_y", fy},
               {"cx", cx + 0.5},
               {"cy", cy + 0.5}};
  for (const char* name : {"k1", "k2", "k3", "k4", "p1", "p2"}) {
    json[name] = CoefficientOf(out.distortion(), name);
  }
  if (out.is_fisheye()) json["is_fisheye"] = true;  // For instant-ngp.
  json["frames"] = Json::array();
  return DumpJson(json) + '\n';
}

bool IsNerfstudio(const JsonField& root) {
  if (FindAny(root, {"fl_x", "camera_angle_x"})) return true;
  const auto frames = root.Find("frames");
  return frames && frames->json().is_array() && !frames->json().empty() &&
         frames->json().front().contains("fl_x");
}

}  // namespace

Format NerfstudioFormat() {
  return {.name = "nerfstudio",
          .label = "nerfstudio",
          .claims_tree = IsNerfstudio,
          .read = ReadNerfstudio,
          .write = WriteNerfstudio,
          .pinhole_form = LensForm::kBrown};
}

}  // namespace plumbline
