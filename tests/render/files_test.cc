#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "plumbline/camera/error.h"
#include "plumbline/camera/text_file.h"
#include "plumbline/render/conventions.h"
#include "plumbline/render/deform.h"
#include "plumbline/render/keyframes.h"
#include "plumbline/render/model.h"
#include "plumbline/render/scene_file.h"

namespace plumbline {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

// From Debian's assimp-testmodels.
std::filesystem::path OutsideModel(std::string_view name = "") {
  return std::filesystem::path("/usr/share/assimp/models/glTF2") / name;
}

#define SKIP_WITHOUT_OUTSIDE_MODELS() \
  if (!exists(OutsideModel())) GTEST_SKIP() << "no models at " << OutsideModel()

Scene SceneWith(std::string_view camera, std::string_view objects = "") {
  return ParseScene(fmt::format(R"({{"camera": {}, "objects": [{}]}})", camera, objects),
                    "shot.json");
}

TEST(Keyframes, ASmoothCurveMeetsItsKeysAndHasNoKinks) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> between(0.1, 1);
  Keyframes keys{.values = Eigen::MatrixXd(2, 6), .runs_in = true, .runs_out = true};
  for (int i = 0; i < 6; ++i) {
    keys.times_s.push_back(i + between(random) / 2);
    keys.values.col(i) << between(random), between(random);
  }
  keys.Smooth();
  for (int i = 0; i < 6; ++i) {
    const double t = keys.times_s[i];
    EXPECT_LT((keys.At(t) - keys.values.col(i)).norm(), 1e-12);
    EXPECT_LT((keys.At(t + 1e-5) + keys.At(t - 1e-5) - 2 * keys.At(t)).norm(), 1e-8);
  }
}

TEST(SceneFile, ACameraLooksAlongMinusZWithYUp) {
  for (const char* camera :
       {"{}", R"({"look_at": [0, 0, -5]})", R"({"quaternion": [0, 0, 0, 1]})"}) {
    const Pose camera_from_world = SceneWith(camera).world_from_camera(0).Inverse();
    EXPECT_LT((camera_from_world * Eigen::Vector3d(1, 2, -3) - Eigen::Vector3d(1, -2, 3)).norm(),
              1e-12)
        << camera;
  }
}

TEST(SceneFile, MotionRunsOnOnlyBeyondTheClip) {
  const Scene scene = SceneWith(
      R"({"keyframes": [{"time_s": 0}, {"time_s": 2, "position": [4, 0, 0]}]})",
      R"({"type": "board", "keyframes": [{"time_s": 0.5}, {"time_s": 1, "rotation_deg": [0, 0, 450]}]})");
  EXPECT_EQ(scene.FrameCount(), 60);
  EXPECT_NEAR(scene.world_from_camera(-0.1).translation.x(), -0.2, 1e-12);
  EXPECT_NEAR(scene.world_from_camera(2.1).translation.x(), 4.2, 1e-12);
  EXPECT_NEAR(scene.WorldFromNodes(0.2).front()(0, 0), 1, 1e-12);
  EXPECT_NEAR(scene.WorldFromNodes(0.7).front()(0, 0), -1, 1e-12);
  EXPECT_NEAR(scene.WorldFromNodes(1.7).front()(1, 0), 1, 1e-12);
}

TEST(SceneFile, NamesWhatIsWrong) {
  const auto refuses = [](const char* camera, const char* objects, const char* naming) {
    EXPECT_THAT([&] { SceneWith(camera, objects); }, ThrowsMessage<Error>(HasSubstr(naming)));
  };
  refuses("{", "", "shot.json: not valid JSON");
  refuses(R"({"positon": [0, 0, 0]})", "", "camera.positon");
  refuses(R"({"position": [0, 1e99, 0]})", "", "camera.position[1]");
  refuses(R"({"look_at": [0, 1, 0]})", "", "in line with");
  refuses(R"({"look_at": [0, 0, 1], "rotation_deg": [0, 0, 0]})", "", "only one of");
  refuses(R"({"keyframes": [{"time_s": 1}, {"time_s": 1}]})", "", "camera.keyframes[1].time_s");
  refuses("{}", R"({"type": "cube"})", "objects[0].type");
  refuses("{}", R"({"type": "plane", "size_m": [1, -1]})", "objects[0].size_m[1]");
  refuses("{}", R"({"type": "plane", "size_m": [1, 1], "texture": "gone.png"})", "gone.png");
  refuses("{}", R"({"type": "model", "file": "gone.glb"})", "gone.glb");
}

TEST(Model, BendsTheKhronosTutorialsSkin) {
  SKIP_WITHOUT_OUTSIDE_MODELS();
  const Scene scene = ReadModel(OutsideModel("simple_skin/simple_skin.gltf"));
  const Part& part = scene.parts.at(0);
  const auto last_vertex = [&](double time_s) {
    const auto nodes = scene.WorldFromNodes(time_s);
    return Eigen::Vector3d(WorldFromVertices(part, nodes) *
                           Deform(part, nodes, time_s).positions.rightCols<1>().cast<double>());
  };
  // Its top joint, at (0, 1, 0), has made a quarter turn after a second.
  const Eigen::Vector3d arm = last_vertex(0) - Eigen::Vector3d::UnitY();
  EXPECT_GT(arm.norm(), 1);
  EXPECT_LT((last_vertex(1) - Eigen::Vector3d(-arm.y(), 1 + arm.x(), 0)).norm(), 2e-3);
}

TEST(Model, ReadsEachWayOfStoringOneBox) {
  SKIP_WITHOUT_OUTSIDE_MODELS();
  const Part plain = ReadModel(OutsideModel("BoxTextured-glTF/BoxTextured.gltf")).parts.at(0);
  EXPECT_EQ(plain.mesh->indices.size(), 36);
  for (const char* name :
       {"BoxTextured-glTF-Binary/BoxTextured.glb", "BoxTextured-glTF-Embedded/BoxTextured.gltf"}) {
    const Part other = ReadModel(OutsideModel(name)).parts.at(0);
    EXPECT_EQ(other.mesh->positions, plain.mesh->positions);
    EXPECT_EQ(other.material.maps[0]->pixels.size, plain.material.maps[0]->pixels.size);
  }
}

TEST(Model, NamesWhatIsWrong) {
  SKIP_WITHOUT_OUTSIDE_MODELS();
  for (const auto& fault : std::to_array<std::array<const char*, 2>>(
           {{"RecursiveNodes/RecursiveNodes.gltf", "ancestor"},
            {"IndexOutOfRange/IndexOutOfRange.gltf", "vertices beyond"},
            {"MissingBin/BoxTextured.gltf", "BoxTextured0.bin"},
            {"BoxWithInfinites-glTF-Binary/BoxWithInfinites.glb", "infinity"},
            {"BoxTextured-glTF-techniqueWebGL/BoxTextured.gltf", "KHR_technique_webgl"}})) {
    EXPECT_THAT([&] { ReadModel(OutsideModel(fault[0])); },
                ThrowsMessage<Error>(AllOf(HasSubstr(fault[0]), HasSubstr(fault[1]))));
  }
  EXPECT_THAT([] { ParseModel(std::string(100'000, '['), "deep.gltf"); },
              ThrowsMessage<Error>(HasSubstr("nested")));
}

TEST(Model, AnyChangedNumberIsReadOrRefused) {
  SKIP_WITHOUT_OUTSIDE_MODELS();
  std::mt19937 random(11);
  int refused = 0;
  for (const char* name : {"simple_skin/simple_skin.gltf", "BoxTextured-glTF/BoxTextured.gltf",
                           "glTF-Sample-Models/AnimatedMorphCube-glTF/AnimatedMorphCube.gltf"}) {
    const std::string text = ReadTextFile(OutsideModel(name), "a model", 1);
    for (int trial = 0; trial < 300; ++trial) {
      const size_t at = text.find_first_of("0123456789", random() % text.size());
      if (at == std::string::npos) continue;
      const std::array numbers = {"-1", "0", "2", "7", "4000000000", "1e300"};
      try {
        const Scene scene = ParseModel(std::string(text).replace(at, 1, numbers.at(random() % 6)),
                                       OutsideModel(name));
        for (const Part& part : scene.parts) Deform(part, scene.WorldFromNodes(0.7), 0.7);
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(refused, 800);
}

TEST(Cameras, RefusesAMatrixInTheOtherOrder) {
  const char* const text = R"({"matrices": "world_from_camera", "axes": "opengl",
      "frames": [{"start": [1,0,0,0, 0,1,0,0, 0,0,1,0, 5,0,0,1], "end": []}]})";
  EXPECT_THAT([&] { ParseCameras(text, "cameras.json", {}, {2, 2}); },
              ThrowsMessage<Error>(AllOf(HasSubstr("frames[0].start"), HasSubstr("order"))));
}

}  // namespace
}  // namespace plumbline
