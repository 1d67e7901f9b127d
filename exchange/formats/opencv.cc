// cv::FileStorage in YAML, XML or JSON, with the keys of OpenCV's samples and of common scripts.

#include <fmt/format.h>

#include "plumbline/camera/text_file.h"
#include "plumbline/exchange/format.h"

namespace plumbline {
namespace {

// The cameras of a stereo pair are numbered.
std::optional<JsonField> FindOpenCvMatrix(const JsonField& root, const std::string& number) {
  return FindAny(root, {"camera_matrix" + number, "cameraMatrix" + number, "mtx" + number,
                        number.empty() ? "K" : "M" + number});
}

std::optional<ImageSize> FindOpenCvSize(const JsonField& root) {
  const auto pair = FindAny(root, {"cameraResolution", "image_size", "imageSize", "resolution"});
  if (pair) return SizeFrom(*pair);
  const auto size = FindSize(root, "image_width", "image_height");
  return size ? size : FindSize(root, "width", "height");
}

std::optional<Distortion> FindOpenCvModel(const JsonField& root) {
  const auto flag = root.Find("fisheye_model");
  if (!flag) return std::nullopt;
  const bool is_fisheye = flag->json().is_boolean() ? flag->Boolean() : flag->Integer(0, 1) == 1;
  return is_fisheye ? Distortion(Fisheye{}) : Distortion(BrownConrady{});
}

Profile ReadOpenCv(Reading& in) {
  std::string number;
  if (!FindOpenCvMatrix(in.root, "")) {
    std::vector<std::string> numbers = {"1"};
    if (FindOpenCvMatrix(in.root, "2")) numbers.emplace_back("2");
    number = numbers[in.ChooseCamera(numbers)];
  }
  if (in.root.Find("xi" + number)) in.RefuseModel("omnidirectional (xi)");
  const auto coefficients = FindAny(
      in.root, {"distortion_coefficients" + number, "dist_coeffs" + number, "dist_coeff" + number,
                "distCoeffs" + number, "dist" + number, "D" + number});
  if (!coefficients) in.Refuse("has a camera matrix but no distortion_coefficients; add them");
  const Lens lens(PinholeFromMatrix(*FindOpenCvMatrix(in.root, number)),
                  in.OpenCvDistortion(Numbers(*coefficients), FindOpenCvModel(in.root)));
  Profile profile{in.Size(FindOpenCvSize(in.root)), lens};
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

bool IsOpenCv(const JsonField& root) {
  return FindOpenCvMatrix(root, "") || FindOpenCvMatrix(root, "1");
}

}  // namespace

Format OpenCvFormat() {
  return {.name = "opencv",
          .label = "OpenCV",
          .claims_tree = IsOpenCv,
          .read = ReadOpenCv,
          .write = WriteOpenCv};
}

}  // namespace plumbline
