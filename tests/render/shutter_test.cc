// Skew and blur, by each method.

#include "renderer_test.h"

namespace plumbline {
namespace {

using Eigen::AngleAxisd;
using Eigen::Translation3d;
using Eigen::Vector3d;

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

TEST_F(RendererTest, ATranslucentSheetIsEvenAndHasNoDepthUnderAnyShutter) {
  Scene scene = PatchScene({9, 9}, Vector3d::Zero(), {1, 0, 0});
  scene.parts.front().material.colour.w() = 0.25;
  scene.parts.front().material.coverage = Material::Coverage::kBlend;
  Renderer renderer(scene);
  for (const double readout_ms : {0.0, 24.0}) {
    for (const ShutterMethod method : kMethods) {
      RenderOptions options = Linear(method);
      options.depth = true;
      const RenderedFrame frame =
          renderer.Render(CameraWith(PlainLens(), {readout_ms}), 0, options);
      const auto light = Eigen::ArrayXf::Map(frame.colour.Row<float>(0), 3 * kFrame.area());
      EXPECT_LT((light - 0.25F).abs().maxCoeff(), 1e-3) << readout_ms << ' ' << NameOf(method);
      EXPECT_TRUE(std::isinf(frame.depth.Row<float>(75)[100]));
    }
  }
}

}  // namespace
}  // namespace plumbline
