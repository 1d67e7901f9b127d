#include "renderer_test.h"

#include <cstring>

#include "plumbline/render/built_in.h"
#include "plumbline/render/rendered_clip.h"

namespace plumbline {
namespace {

TEST_F(RendererTest, NoiseHasItsStatedStrengthAndFollowsItsSeed) {
  const Eigen::Vector3f grey = Eigen::Vector3f::Constant(0.18F);
  Renderer renderer(Scene{.lighting = {.sky = grey, .ground = grey}});
  const auto levels = [&](int frame, int seed) -> Eigen::ArrayXd {
    const Image picture =
        renderer.Render(CameraWith(PlainLens(), {}), frame, {.noise = 4, .seed = seed}).colour;
    return Eigen::ArrayX<uint8_t>::Map(picture.Row<uint8_t>(0), 3 * kFrame.area()).cast<double>();
  };
  const Eigen::ArrayXd first = levels(0, 1);
  EXPECT_NEAR(first.mean(), 117.6, 0.2);
  EXPECT_NEAR(std::sqrt((first - first.mean()).square().mean()), 4, 0.1);
  EXPECT_TRUE((first == levels(0, 1)).all());
  for (const Eigen::ArrayXd& other : {levels(1, 1), levels(0, 2)}) {
    EXPECT_NEAR(std::sqrt((first - other).square().mean() / 2), 4, 0.1);
  }
}

TEST_F(RendererTest, BeyondAFoldIsBlackAndHasNoDepth) {
  const Profile camera = CameraWith({{120, 120, 99.5, 74.5}, BrownConrady{{-0.3}}});
  const RenderedFrame frame = Renderer(Scene{}).Render(camera, 0, {.depth = true});
  EXPECT_EQ(frame.colour.Row<uint8_t>(0)[0], 0);
  EXPECT_TRUE(std::isnan(frame.depth.Row<float>(0)[0]));
  EXPECT_GT(frame.colour.Row<uint8_t>(0)[300], 100);
  EXPECT_TRUE(std::isinf(frame.depth.Row<float>(0)[100]));
}

TEST_F(RendererTest, RefusesOptionsThatAreOutOfRange) {
  Renderer renderer(Scene{});
  for (const RenderOptions& options : {RenderOptions{.supersampling = 0},
                                       {.slices = 1},
                                       {.noise = NAN},
                                       {.shutter = {.exposure_ms = -1}}}) {
    EXPECT_THROW(renderer.Render(CameraWith(PlainLens()), 0, options), Error);
  }
}

TEST_F(RendererTest, AClipGivesItsFramesAgainAfterRewinding) {
  const Profile camera = CameraWith(BarrelLens());
  Scene scene = MakeScene(BuiltInScene::kPoles, camera);
  scene.duration_s = 0.1;
  const auto clip = OpenRenderedClip(scene, camera);
  const Image first = clip->Next()->read_luma().pixels;
  EXPECT_DOUBLE_EQ(*clip->Next()->time_s, 1 / 30.0);
  const Image last = clip->Next()->read_luma().pixels;
  EXPECT_FALSE(clip->Next());
  clip->Rewind();
  EXPECT_EQ(std::memcmp(first.data, clip->Next()->read_luma().pixels.data, 2 * kFrame.area()), 0);
  EXPECT_NE(std::memcmp(first.data, last.data, 2 * kFrame.area()), 0);
  EXPECT_EQ(RenderBuiltIn(BuiltInScene::kPropeller, camera).size, kFrame);
}

}  // namespace
}  // namespace plumbline
