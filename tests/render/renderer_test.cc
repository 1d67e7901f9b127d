#include "plumbline/render/renderer.h"

#include <cstring>
#include <random>

#include <gtest/gtest.h>

#include "plumbline/camera/error.h"
#include "plumbline/camera/names.h"
#include "plumbline/gpu/headless_context.h"
#include "plumbline/render/built_in.h"
#include "plumbline/render/rendered_clip.h"
#include "plumbline/render/shapes.h"
#include "plumbline/render/views.h"

namespace plumbline {
namespace {

using Eigen::AngleAxisd;
using Eigen::Translation3d;
using Eigen::Vector3d;

constexpr ImageSize kFrame{200, 150};
constexpr auto kMethods = {ShutterMethod::kExact, ShutterMethod::kMatrix, ShutterMethod::kVelocity};

Profile CameraWith(const Lens& lens, Shutter shutter = {24}) {
  return {kFrame, lens, {ReadoutStatus::kGiven, shutter}};
}
Lens PlainLens() { return {{200, 200, 99.5, 74.5}, BrownConrady{}}; }
Lens BarrelLens() { return {{160, 161, 102, 73}, BrownConrady{{-0.28, 0.09, 0, 1e-3, -1e-3}}}; }
Lens PincushionLens() { return {{260, 260, 98, 76}, BrownConrady{{0.3}}}; }
// 250 degrees from corner to corner.
Lens WideFisheye() { return {{55, 55, 99, 75}, Fisheye{{0.01}}}; }

class RendererTest : public testing::Test {
 protected:
  void SetUp() override {
    try {
      const HeadlessContext context;
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }
};

// A white patch on black, 2 m ahead of a camera that has the world's axes.
Scene PatchScene(const Eigen::Vector2d& size_m, const Vector3d& patch_m_per_s,
                 const Vector3d& camera_m_per_s) {
  const Eigen::Vector3f black = Eigen::Vector3f::Zero();
  Scene scene{.lighting = {.sky = black, .ground = black}};
  const int node = scene.AddNode([=](double t) {
    return Eigen::Affine3d(Translation3d(Vector3d(0, 0, 2) + t * patch_m_per_s));
  });
  scene.parts.push_back({node, MakePlane(size_m), {.is_unlit = true}});
  scene.world_from_camera = [=](double t) { return Pose{.translation = t * camera_m_per_s}; };
  return scene;
}

struct Stripe {
  double light = 0;
  double centre_px = 0;
  double variance_px2 = 0;
};

Stripe StripeIn(const Image& picture, bool by_rows, int line) {
  Eigen::Vector3d sums = Eigen::Vector3d::Zero();
  for (int i = 0; i < (by_rows ? picture.size.width : picture.size.height); ++i) {
    sums += picture.Row<float>(by_rows ? line : i)[std::ptrdiff_t{3} * (by_rows ? i : line)] *
            Vector3d(1, i, i * i);
  }
  const double centre_px = sums[1] / sums[0];
  return {sums[0], centre_px, sums[2] / sums[0] - centre_px * centre_px};
}

// The shift from the first line to a whole readout later, by least squares over every `step`th
// line.
double SkewPx(const Image& picture, bool by_rows, int first = 0, int step = 1) {
  const int lines = by_rows ? picture.size.height : picture.size.width;
  Eigen::Matrix2d normal = Eigen::Matrix2d::Zero();
  Eigen::Vector2d sums = Eigen::Vector2d::Zero();
  for (int line = first; line < lines; line += step) {
    const Eigen::Vector2d basis(1.0 * line / lines, 1);
    normal += basis * basis.transpose();
    sums += basis * StripeIn(picture, by_rows, line).centre_px;
  }
  return (normal.inverse() * sums)[0];
}

RenderOptions Linear(ShutterMethod method) {
  return {.shutter = {.method = method}, .type = SampleType::kFloat};
}

TEST_F(RendererTest, SkewIsSpeedTimesReadoutInEachDirectionByEachMethod) {
  constexpr double kSkewPx = 200 * 12.0 / 2 * 0.024;
  for (const bool by_rows : {true, false}) {
    const Vector3d across = by_rows ? Vector3d::UnitX() : Vector3d::UnitY();
    Renderer renderer(PatchScene(by_rows ? Eigen::Vector2d(0.05, 9) : Eigen::Vector2d(9, 0.05),
                                 Vector3d::Zero(), -12 * across));
    for (const int backwards : {0, 1}) {
      const auto direction = static_cast<ReadoutDirection>((by_rows ? 0 : 2) + backwards);
      for (const ShutterMethod method : kMethods) {
        const Image picture =
            renderer.Render(CameraWith(PlainLens(), {24, direction}), 0, Linear(method)).colour;
        EXPECT_NEAR(SkewPx(picture, by_rows) / kSkewPx, backwards == 1 ? -1 : 1, 0.003)
            << NameOf(direction) << ' ' << NameOf(method);
      }
    }
  }
}

TEST_F(RendererTest, AlternatingRowsSkewBothWays) {
  Renderer renderer(PatchScene({0.05, 9}, Vector3d::Zero(), {-12, 0, 0}));
  for (const ShutterMethod method : kMethods) {
    RenderOptions options = Linear(method);
    options.shutter.alternating = true;
    const Image picture = renderer.Render(CameraWith(PlainLens()), 0, options).colour;
    EXPECT_NEAR(SkewPx(picture, true, 0, 2), 28.8, 0.1);
    EXPECT_NEAR(SkewPx(picture, true, 1, 2), -28.8, 0.1);
  }
}

// It moves several times its own width, so nothing at its new place hints that it is coming.
TEST_F(RendererTest, AThinMovingObjectSkewsWholeAndLeavesNoGhost) {
  Renderer renderer(PatchScene({0.04, 9}, {15, 0, 0}, Vector3d::Zero()));
  const Profile camera = CameraWith(PlainLens());
  for (const ShutterMethod method : {ShutterMethod::kExact, ShutterMethod::kVelocity}) {
    const Image picture = renderer.Render(camera, 0, Linear(method)).colour;
    EXPECT_NEAR(SkewPx(picture, true), 36, 0.2) << NameOf(method);
    for (const int line : {0, 30, 149})
      EXPECT_NEAR(StripeIn(picture, true, line).light, 4, 0.5) << NameOf(method);
  }
  EXPECT_NEAR(SkewPx(renderer.Render(camera, 0, Linear(ShutterMethod::kMatrix)).colour, true), 0,
              0.01);
}

TEST_F(RendererTest, BlurIsAsLongAsTheMotionOverTheExposure) {
  Renderer renderer(PatchScene({0.05, 9}, Vector3d::Zero(), {-12, 0, 0}));
  for (const double readout_ms : {0.0, 24.0}) {
    for (const ShutterMethod method : kMethods) {
      RenderOptions options = Linear(method);
      options.shutter.exposure_ms = 15;
      const Stripe stripe = StripeIn(
          renderer.Render(CameraWith(PlainLens(), {readout_ms}), 0, options).colour, true, 40);
      EXPECT_NEAR(stripe.light, 5, 0.25) << NameOf(method);
      EXPECT_NEAR(std::sqrt(12 * stripe.variance_px2 - 5 * 5), 18, 0.4) << NameOf(method);
    }
  }
}

TEST_F(RendererTest, LerpOfMatricesShrinksAFastRollAndSlerpDoesNot) {
  Scene scene = PatchScene({1, 1}, Vector3d::Zero(), Vector3d::Zero());
  scene.world_from_camera = [](double t) {
    return Pose{Eigen::Quaterniond(AngleAxisd(20 * t, Vector3d::UnitZ()))};
  };
  Renderer renderer(scene);
  const auto width_px = [&](CameraBlend blend) {
    RenderOptions options = Linear(ShutterMethod::kMatrix);
    options.shutter.blend = blend;
    return StripeIn(renderer.Render(CameraWith(PlainLens()), 0, options).colour, true, 74).light;
  };
  EXPECT_NEAR(width_px(CameraBlend::kSlerp), 100, 0.3);
  EXPECT_NEAR(width_px(CameraBlend::kLerp), 100 * std::cos(20 * 0.012), 0.3);
}

// The sky's colour tells the height of each pixel's ray.
TEST_F(RendererTest, EveryPixelSeesItsOwnRayAtItsOwnTimeOutToTheBorder) {
  Scene scene{.lighting = {.sky = {1, 1, 1}, .ground = {0.5F, 0.5F, 0.5F}}};
  scene.world_from_camera = [](double t) {
    return Pose{Eigen::Quaterniond(AngleAxisd(0.1 + 5 * t, Vector3d(1, 0.3, 0.5).normalized()))};
  };
  Renderer renderer(scene);
  for (const Lens& lens : {BarrelLens(), PincushionLens(), WideFisheye()}) {
    const Profile camera = CameraWith(lens);
    for (const ShutterMethod method : kMethods) {
      const Image picture = renderer.Render(camera, 0, Linear(method)).colour;
      double worst = 0;
      for (int y = 0; y < kFrame.height; ++y) {
        for (int x = 0; x < kFrame.width; ++x) {
          const double time_s = camera.rolling_shutter.shutter->DelaySeconds(kFrame, Pixel(x, y));
          const Vector3d ray =
              scene.world_from_camera(time_s).rotation * *lens.Unproject(Pixel(x, y));
          worst = std::max(worst, std::abs(picture.Row<float>(y)[std::ptrdiff_t{3} * x] -
                                           std::clamp(0.75 + ray.y(), 0.5, 1.0)));
        }
      }
      EXPECT_LT(worst, 0.006) << lens.pinhole().fx << ' ' << NameOf(method);
    }
  }
}

// A sheet that fills the view, whose point (u, v) is at `world_from_sheet(t)` * (u, v, 0).
struct MovingSheet {
  std::string name;
  Scene scene;
  Animated<Eigen::Affine3d> world_from_sheet;
};

std::vector<MovingSheet> MovingSheets() {
  const Eigen::Affine3d rest = Translation3d(0, 0, 2) * AngleAxisd(0.3, Vector3d::UnitY());
  const auto moving = [rest](double t) -> Eigen::Affine3d {
    return Translation3d(t * Vector3d(1.5, -1, 0.8)) * rest *
           AngleAxisd(t, Vector3d(0.2, 0.1, 1).normalized());
  };
  const auto sliding = [rest](double t) -> Eigen::Affine3d {
    return Translation3d(t * Vector3d(-1, 2, 0)) * rest;
  };
  const auto plane = MakePlane({30, 30});
  std::vector<MovingSheet> sheets = {
      {"camera", {}, [rest](double) { return Eigen::Affine3d(rest); }}, {"object", {}, moving}};
  for (MovingSheet& sheet : sheets)
    sheet.scene.parts.push_back({sheet.scene.AddNode(sheet.world_from_sheet), plane});
  sheets.front().scene.world_from_camera = [](double t) {
    return Pose{Eigen::Quaterniond(AngleAxisd(0.8 * t, Vector3d(1, 1, 0.4).normalized())),
                t * Vector3d(1, 0.5, 1)};
  };

  MovingSheet skinned{
      "skin", {}, [=](double t) {
        return Eigen::Affine3d(0.25 * moving(t).matrix() + 0.75 * sliding(t).matrix());
      }};
  SceneMesh mesh = *plane;
  mesh.joints = Eigen::Vector2i(0, 1).replicate(1, 4);
  mesh.joint_weights = Eigen::Vector2f(0.25F, 0.75F).replicate(1, 4);
  const std::vector<Joint> joints = {{skinned.scene.AddNode(moving), Eigen::Affine3d::Identity()},
                                     {skinned.scene.AddNode(sliding), Eigen::Affine3d::Identity()}};
  skinned.scene.parts.push_back(
      {0, std::make_shared<SceneMesh>(mesh), {}, std::make_shared<std::vector<Joint>>(joints)});
  sheets.push_back(skinned);
  return sheets;
}

struct WorstErrors {
  double motion_px = 0;
  double depth_share = 0;
  double normal = 0;
};

WorstErrors CompareWithGeometry(const MovingSheet& sheet, const Profile& camera,
                                const RenderedFrame& frame) {
  const auto camera_from_sheet = [&](int index, const Pixel& pixel) -> Eigen::Affine3d {
    const double time_s =
        index / 30.0 + camera.rolling_shutter.shutter->DelaySeconds(
                           kFrame, pixel.cwiseMax(-0.5).cwiseMin(Pixel(199.5, 149.5)));
    const Pose pose = sheet.scene.world_from_camera(time_s).Inverse();
    return Translation3d(pose.translation) * pose.rotation * sheet.world_from_sheet(time_s);
  };
  WorstErrors worst;
  const auto keep = [](double& most, double error) {
    most = std::isnan(error) ? INFINITY : std::max(most, error);
  };
  for (int64_t i = 0; i < kFrame.area(); i += 7) {
    const Pixel pixel(i % kFrame.width, std::floor(1.0 * i / kFrame.width));
    const Eigen::Affine3d sheet_from_camera = camera_from_sheet(0, pixel).inverse();
    const Ray ray = *camera.lens.Unproject(pixel);
    const Vector3d hit =
        -sheet_from_camera.translation().z() / (sheet_from_camera.linear() * ray).z() * ray;
    keep(worst.depth_share, std::abs(frame.depth.Row<float>(0)[i] / hit.z() - 1));
    const Vector3d normal =
        Eigen::Vector3f::Map(frame.normals.Row<float>(0) + 3 * i).cast<double>();
    keep(worst.normal, (normal + sheet.world_from_sheet(0).linear().col(2)).norm());
    for (const int index : {-1, 1}) {
      Pixel other = pixel;
      for (int round = 0; round < 8; ++round)
        other = *camera.lens.Project(camera_from_sheet(index, other) * (sheet_from_camera * hit));
      const float* motion = frame.motion.Row<float>(0) + 4 * i + index + 1;
      keep(worst.motion_px, (pixel + Pixel(motion[0], motion[1]) - other).norm());
    }
  }
  return worst;
}

TEST_F(RendererTest, MotionDepthAndNormalsAgreeWithGeometry) {
  for (const MovingSheet& sheet : MovingSheets()) {
    Renderer renderer(sheet.scene);
    for (const double readout_ms : {0.0, 24.0}) {
      for (const ShutterMethod method : kMethods) {
        if (method == ShutterMethod::kMatrix && sheet.name != "camera") continue;
        const Profile camera = CameraWith(BarrelLens(), {readout_ms});
        const RenderedFrame frame = renderer.Render(
            camera, 0,
            {.shutter = {.method = method}, .depth = true, .normals = true, .motion = true});
        const WorstErrors worst = CompareWithGeometry(sheet, camera, frame);
        SCOPED_TRACE(testing::Message()
                     << sheet.name << ' ' << readout_ms << ' ' << NameOf(method));
        EXPECT_LT(worst.motion_px, 0.02);
        // The two quick methods keep the depth of the frame's middle.
        EXPECT_LT(worst.depth_share, method == ShutterMethod::kExact ? 2e-4 : 0.02);
        EXPECT_LT(worst.normal, 0.02);
      }
    }
  }
}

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

TEST(Views, EveryAnsweredPixelLiesInItsLinesCoverInOneTile) {
  std::mt19937 random(7);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 24; ++trial) {
    const Pinhole pinhole{between(45, 300), between(45, 300), between(80, 120), between(60, 90)};
    const Lens lens = trial % 2 == 0 ? Lens(pinhole, Fisheye{{between(0, 0.05)}})
                                     : Lens(pinhole, BrownConrady{{between(-0.3, 0.3), 0.08}});
    int64_t uncovered = 0;
    for (int64_t i = 0; i < kFrame.area(); ++i)
      uncovered += lens.Unproject(Pixel(i % 200, std::floor(i / 200.0))) ? 1 : 0;
    for (const ViewTile& tile : PlanTiles(lens, kFrame, 1)) {
      for (int y = 0; y < tile.size().height; ++y) {
        for (int x = 0; x < tile.size().width; ++x) {
          const auto ray =
              lens.Unproject((tile.pixels.min() + Eigen::Vector2i(x, y)).cast<double>());
          if (!ray) continue;
          const Eigen::Vector2d at = (tile.view.camera_from_view.conjugate() * *ray).hnormalized();
          const Eigen::Vector2i texel =
              tile.view.pinhole.PixelFromNormalised(at.x(), at.y()).cast<int>();
          const auto holds = [&](const Eigen::AlignedBox2i& box) { return box.contains(texel); };
          if (std::ranges::count_if(tile.row_covers[y], holds) == 1 &&
              std::ranges::count_if(tile.column_covers[x], holds) == 1)
            --uncovered;
        }
      }
    }
    EXPECT_EQ(uncovered, 0) << trial;
  }
}

}  // namespace
}  // namespace plumbline
