#include "plumbline/support/files.h"

#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "plumbline/camera/error.h"
#include "plumbline/render/conventions.h"
#include "plumbline/render/keyframes.h"
#include "plumbline/render/scene_file.h"

namespace plumbline {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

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

TEST(Keyframes, TwoKeysAtOneTimeAreAJump) {
  const Keyframes keys{
      .times_s = {0, 0, 1}, .values = Eigen::RowVector3d(5, 1, 3), .runs_in = true};
  EXPECT_EQ(keys.At(-0.01)[0], 5);
  EXPECT_EQ(keys.At(0.5)[0], 2);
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

TEST(SceneFile, RefusesTooManyTexturesBeforeDecodingOne) {
  const ScratchFolder folder;
  std::string planes = R"({"type": "board"})";
  for (const char* name : {"a.png", "b.png", "c.png", "d.png"}) {
    // 16384 x 16384, and nothing after the start of its data.
    using namespace std::string_view_literals;
    const auto file =
        folder.Write(name,
                     "\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR\0\0\x40\0\0\0\x40\0\x08\0\0\0\0CRC!"
                     "\0\0\0\0IDAT"sv);
    planes += fmt::format(R"(, {{"type": "plane", "size_m": [1, 1], "texture": "{}"}})",
                          file.generic_string());
  }
  EXPECT_THAT([&] { SceneWith("{}", planes); },
              ThrowsMessage<Error>(HasSubstr("shot.json: it has over 1,000 million pixels")));
}

TEST(Scene, InsertedPartsStillShareTheirSkin) {
  Scene model;
  model.parts.assign(
      2, {.skin = std::make_shared<std::vector<Joint>>(
              1, Joint{model.AddNode(Eigen::Affine3d::Identity()), Eigen::Affine3d::Identity()})});
  Scene scene;
  scene.Insert(model, scene.AddNode(Eigen::Affine3d::Identity()));
  EXPECT_EQ(scene.parts[0].skin, scene.parts[1].skin);
  EXPECT_EQ(scene.parts[0].skin->front().node, 1);
}

TEST(Cameras, RefusesAMatrixInTheOtherOrder) {
  const char* const text = R"({"matrices": "world_from_camera", "axes": "opengl",
      "frames": [{"start": [1,0,0,0, 0,1,0,0, 0,0,1,0, 5,0,0,1], "end": []}]})";
  EXPECT_THAT([&] { ParseCameras(text, "cameras.json", {}, {2, 2}); },
              ThrowsMessage<Error>(AllOf(HasSubstr("frames[0].start"), HasSubstr("order"))));
}

}  // namespace
}  // namespace plumbline
