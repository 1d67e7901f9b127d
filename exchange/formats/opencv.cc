// cv::FileStorage in YAML, XML or JSON, with the keys of OpenCV's samples and of common scripts.

#include "plumbline/exchange/formats/opencv.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "plumbline/camera/text_file.h"
#include "plumbline/exchange/format.h"

namespace plumbline {
namespace {

constexpr auto kMatrixKeys =
    std::to_array<std::string_view>({"camera_matrix", "cameraMatrix", "mtx", "K", "M"});
constexpr auto kCoefficientKeys = std::to_array<std::string_view>(
    {"distortion_coefficients", "dist_coeffs", "dist_coeff", "distCoeffs", "dist", "D"});

// Never a single number, which tells the matrix K1 from the coefficient k1.
std::optional<JsonField> FindArray(const JsonField& root, std::span<const std::string_view> keys,
                                   const std::string& suffix) {
  for (const std::string_view key : keys) {
    auto field = root.Find(std::string(key) + suffix);
    if (field && field->json().is_structured()) return field;
  }
  return std::nullopt;
}

// A matrix such as K_new, with neither a number nor coefficients of its own, is no camera.
std::vector<std::string> CameraSuffixes(const JsonField& root) {
  std::set<std::string> suffixes;
  for (const std::string& key : root.Keys()) {
    for (const std::string_view stem : kMatrixKeys) {
      if (!key.starts_with(Lowercase(std::string(stem)))) continue;
      const std::string suffix = key.substr(stem.size());
      const bool is_numbered = suffix.find_first_not_of("_0123456789") == std::string::npos;
      if (FindArray(root, {&stem, 1}, suffix) &&
          (is_numbered || FindArray(root, kCoefficientKeys, suffix))) {
        suffixes.insert(suffix);
      }
    }
  }
  return {suffixes.begin(), suffixes.end()};
}

// The camera's own, or else the whole file's.
std::optional<ImageSize> FindOpenCvSize(const JsonField& root, const std::string& suffix) {
  for (const std::string& end : {suffix, std::string()}) {
    if (const auto size = FindSize(root, "image_width" + end, "image_height" + end)) return size;
    const auto pair = FindAny(root, {"cameraResolution" + end, "image_size" + end,
                                     "imageSize" + end, "resolution" + end});
    if (pair) return SizeFrom(*pair);
    if (const auto size = FindSize(root, "width" + end, "height" + end)) return size;
  }
  return std::nullopt;
}

std::optional<Distortion> FindOpenCvModel(const JsonField& root) {
  const auto flag = root.Find("fisheye_model");
  if (!flag) return std::nullopt;
  const bool is_fisheye = flag->json().is_boolean() ? flag->Boolean() : flag->Integer(0, 1) == 1;
  return is_fisheye ? Distortion(Fisheye{}) : Distortion(BrownConrady{});
}

Profile ReadOpenCv(Reading& in) {
  Profile profile = ReadOpenCvCamera(in, in.root, in.camera, FindOpenCvModel(in.root));
  if (const auto rms = in.root.Find("avg_reprojection_error")) {
    profile.quality = Quality{.rms_px = AnyNumber(*rms)};
  }
  return profile;
}

// Patterns for fmt: a number takes its key and value; a matrix its key, rows, columns and values.
struct StorageSyntax {
  std::string_view opening, number, matrix, between_entries, between_values, closing;
};

StorageSyntax StorageSyntaxFor(const std::filesystem::path& file) {
  const std::string extension = Lowercase(file.extension().string());
  if (extension == ".xml") {
    return {"<?xml version=\"1.0\"?>\n<opencv_storage>\n",
            "<{0}>{1}</{0}>",
            "<{0} type_id=\"opencv-matrix\">\n  <rows>{1}</rows>\n  <cols>{2}</cols>\n"
            "  <dt>d</dt>\n  <data>{3}</data>\n</{0}>",
            "\n",
            " ",
            "\n</opencv_storage>\n"};
  }
  if (extension == ".json") {
    return {
        "{\n",
        R"(  "{}": {})",
        R"(  "{}": {{"type_id": "opencv-matrix", "rows": {}, "cols": {}, "dt": "d", "data": [{}]}})",
        ",\n",
        ", ",
        "\n}\n"};
  }
  return {"%YAML:1.0\n---\n",
          "{}: {}",
          "{}: !!opencv-matrix\n   rows: {}\n   cols: {}\n   dt: d\n   data: [ {} ]",
          "\n",
          ", ",
          "\n"};
}

std::string WriteOpenCv(Writing& out) {
  out.NoteReadout();
  out.NoteRaysPastRightAngle();
  const StorageSyntax syntax = StorageSyntaxFor(out.options.file);
  const auto number = [&](std::string_view key, int value) {
    return fmt::format(fmt::runtime(syntax.number), key, value);
  };
  const auto matrix = [&](std::string_view key, size_t columns, const std::vector<double>& values) {
    return fmt::format(fmt::runtime(syntax.matrix), key, values.size() / columns, columns,
                       Decimals(values, syntax.between_values));
  };
  const std::array entries = {
      number("image_width", out.profile.image_size.width),
      number("image_height", out.profile.image_size.height),
      number("fisheye_model", out.is_fisheye() ? 1 : 0),
      matrix("camera_matrix", 3, CameraMatrix(out.pinhole())),
      matrix("distortion_coefficients", 1, OpenCvCoefficients(out.distortion()))};
  return fmt::format("{}{}{}", syntax.opening, fmt::join(entries, syntax.between_entries),
                     syntax.closing);
}

}  // namespace

bool HasCameraMatrix(const JsonField& root) { return !CameraSuffixes(root).empty(); }

std::vector<std::string> OpenCvCameras(const JsonField& root) {
  std::vector<std::string> names = CameraSuffixes(root);
  if (names.size() == 1 && names.front().empty()) return {};
  for (std::string& name : names) name.erase(0, name.find_first_not_of('_'));
  std::ranges::replace(names, std::string(),
                       std::string(std::ranges::count(names, "1") > 0 ? "0" : "1"));
  return names;
}

Profile ReadOpenCvCamera(const Reading& in, const JsonField& root, size_t camera,
                         const std::optional<Distortion>& model) {
  const std::vector<std::string> suffixes = CameraSuffixes(root);
  if (suffixes.empty()) in.Refuse("lacks a camera matrix; add it");
  const std::string& suffix = suffixes[camera];
  if (root.Find("xi" + suffix)) in.RefuseModel("omnidirectional (xi)");
  const auto coefficients = FindArray(root, kCoefficientKeys, suffix);
  if (!coefficients) {
    in.Refuse(
        fmt::format("has a camera matrix but no distortion_coefficients{:.20}; add them", suffix));
  }
  const Lens lens(PinholeFromMatrix(*FindArray(root, kMatrixKeys, suffix)),
                  in.OpenCvDistortion(Numbers(*coefficients), model));
  return {in.Size(FindOpenCvSize(root, suffix)), lens};
}

Format OpenCvFormat() {
  return {.name = "opencv",
          .label = "OpenCV",
          .claims_tree = HasCameraMatrix,
          .cameras = [](const Reading& in) { return OpenCvCameras(in.root); },
          .read = ReadOpenCv,
          .write = WriteOpenCv};
}

}  // namespace plumbline
