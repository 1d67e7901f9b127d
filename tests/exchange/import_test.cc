#include "plumbline/exchange/import.h"

#include <random>

#include <gmock/gmock.h>

#include "plumbline/camera/error.h"
#include "plumbline/exchange/export.h"
#include "scenes.h"

namespace plumbline {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Import, ReadsLessCommonSpellings) {
  const Lens expected({500, 500, 319.5, 239.5}, BrownConrady{{-0.1}});
  for (
      const char* text : {
          "3 simple_radial 640 480 500 320 240 -1e-1",
          "height: 480\nwidth: 640\ndistortion_model: \"plumb_bob\"\nD: [-0.1, 0, 0, 0, 0]\n"
          "K: [500, 0, 319.5, 0, 500, 239.5, 0, 0, 1]\n---\n",
          "cameraResolution: [640, 480]\nmtx: [[500, 0, 319.5], [0, 500, 239.5], [0, 0, 1]]\n"
          "dist: [[-0.1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]",
          R"({"frames": [{"w": 640, "h": 480, "fl_x": 500, "distortion_params": [-0.1,0,0,0,0,0]}]})",
          "{'imagersize':[640,480],'lensmodel':'LENSMODEL_OPENCV4',"
          "'intrinsics':[500,500,319.5,239.5,-0.1,0,0,0],'optimization_inputs':b'{#}'}",
      }) {
    EXPECT_EQ(ParseLensFile(text).profile.lens, expected) << text;
  }
}

TEST(Import, ChoosesAmongCameras) {
  const auto ini = [](const std::string& name, const std::string& focal) {
    return "[image]\nwidth\n640\nheight\n480\n[" + name + "]\ncamera matrix\n" + focal +
           " 0 320\n0 500 240\n0 0 1\ndistortion\n0 0 0 0 0\nprojection\n9 9 9 9\n";
  };
  for (const std::string& text :
       {ini("left", "500") + ini("right", "510"),
        std::string(R"({"w": 640, "h": 480, "fl_x": 500, "frames": [{"file_path": "left"},
                        {"file_path": "right", "fl_x": 510}]})")}) {
    EXPECT_THAT([&] { ParseLensFile(text); }, ThrowsMessage<Error>(HasSubstr("(left, right)")));
    EXPECT_EQ(ParseLensFile(text, {.camera = "Right"}).profile.lens.pinhole().fx, 510);
  }
}

TEST(Import, RefitsADistortionOffset) {
  const Imported imported = ParseLensFile(R"({
    "static": {"camera": {"activeSensorPhysicalDimensions": {"width": 36, "height": 24},
                          "activeSensorResolution": {"width": 1800, "height": 1200}}},
    "lens": {"pinholeFocalLength": 30, "distortionOffset": {"x": 0.05, "y": 0},
             "distortion": [{"model": "Brown-Conrady U-D", "radial": [-1e-4]}]}})");
  // The ray meets the sensor 14.95 mm right of the centre of distortion.
  const Pixel expected(899.5 + 50 * (0.05 + 14.95 * (1 - 1e-4 * 14.95 * 14.95)), 599.5);
  EXPECT_LE((*imported.profile.lens.Project({0.5, 0, 1}) - expected).norm(),
            *imported.refit_error_px);
}

TEST(Import, RefusesByName) {
  const std::string size = "image_width: 64\nimage_height: 48\n";
  const std::string matrix = size + "K: [50, 0, 32, 0, 50, 24, 0, 0, 1]\n";
  std::string laughs = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 30; ++i) {
    const std::string last = "*a" + std::to_string(i - 1);
    laughs.append("a").append(std::to_string(i)).append(": &a").append(std::to_string(i));
    laughs.append(" [").append(last).append(", ").append(last).append("]\n");
  }
  for (const auto& refusal : std::vector<std::pair<std::string, std::string>>{
           {"1 THIN_PRISM_FISHEYE 64 48 1 1 1 1", "THIN_PRISM_FISHEYE"},
           {"1 PINHOLE 64 48 50 50 32", "4 numbers"},
           {"1 PINHOLE 64 48 50 nan 32 24", "params[1]"},
           {"1 PINHOLE 64 48 -50 50 32 24", "fx is -50"},
           {matrix, "no distortion_coefficients"},
           {matrix + "D: [0, 0, 0, 0, 0, 0, 0, 0, 0.1, 0, 0, 0]", "thin prism"},
           {matrix + "D: [0, 0, 0]", "3 distortion coefficients"},
           {matrix + "D: []\nd: []", "appears twice"},
           {size + "D: []\nK: [50, 0.2, 32, 0, 50, 24, 0, 0, 1]", "skew"},
           {size + "D: []\nK: [50, 0, 0, 0, 50, 0, 32, 24, 1]", "row by row"},
           {size + "D: []\nK: [0, 0, 0, 0, 0, 0, 0, 0, 0]", "calibrated"},
           {R"({"w": 64, "h": 48, "fl_x": 50, "k4": 0.1})", "k4"},
           {R"({"fisheye_params": {}, "distortion_model": "poly5"})", "poly5"},
           {"<opencv_storage><K>", "not valid XML"},
           {"a: [", "not valid YAML"},
           {"a: " + std::string(100, '[') + std::string(100, ']'), "nested"},
           {"a: &a [*a]", "nested"},
           {laughs, "too large"},
           {"Dear diary", "no lens in a known format"}}) {
    EXPECT_THAT([&] { ParseLensFile(refusal.first); },
                ThrowsMessage<Error>(HasSubstr(refusal.second)));
  }
}

// Anything but an Error fails the test.
TEST(Import, SurvivesDamagedFiles) {
  std::mt19937 random(1);
  const Profile profile = TestCamera("barrel", {640, 480});
  constexpr std::string_view kLetters = "0-e.,:[]{}'\"<>/#&* \nx";
  for (const char* format :
       {"opencv", "ros", "kalibr", "colmap", "gyroflow", "mrcal", "nerfstudio", "opentrackio"}) {
    const std::string whole =
        ExportProfile(profile, {.format = format, .file = "a.xml", .force = true}).text;
    EXPECT_EQ(ParseLensFile(whole).format, format);
    int refused = 0;
    for (int trial = 0; trial < 200; ++trial) {
      std::string text = whole;
      text[random() % text.size()] = kLetters[random() % kLetters.size()];
      text.erase(random() % text.size(), random() % 3);
      try {
        ParseLensFile(text);
      } catch (const Error&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 20) << format;
  }
}

}  // namespace
}  // namespace plumbline
