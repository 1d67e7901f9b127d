#include "plumbline/undistort/points.h"

#include <cmath>
#include <random>

#include <gtest/gtest.h>

#include "plumbline/camera/error.h"
#include "scenes.h"

namespace plumbline {
namespace {

std::pair<Pixel, PointStatus> Move(const Profile& profile, Direction direction, Pixel point) {
  PointStatus status{};
  PointMap(profile, FrameIdealCamera(profile, {Framing::kSame}), direction)
      .Apply({&point, 1}, {&point, 1}, {&status, 1});
  return {point, status};
}

TEST(Points, ConvergeWhereFixedPointIterationDiverges) {
  const Profile profile{{9, 7}, Lens({100, 100, 4, 3}, BrownConrady{{0.5}})};
  const auto [point, status] = Move(profile, Direction::kUndistort, {304, 3});
  EXPECT_NEAR((point.x() - 4) / 100, 1.4562, 5e-5);
  EXPECT_EQ(status, PointStatus::kOutsideFrame);
}

TEST(Points, HaveNoGhostPastTheFold) {
  const Profile profile{{640, 480}, Lens({400, 400, 320, 240}, BrownConrady{{-0.3}})};
  EXPECT_EQ(Move(profile, Direction::kDistort, {320 + 400 * 1.05, 240}).second, PointStatus::kOk);
  for (const double radius : {1.06, 1.8, 2.5, 1e9}) {
    for (const Direction direction : {Direction::kDistort, Direction::kUndistort}) {
      const auto [point, status] = Move(profile, direction, {320 + 400 * radius, 240});
      EXPECT_TRUE(point.hasNaN());
      EXPECT_EQ(status, PointStatus::kBeyondLens);
    }
  }
}

TEST(Points, BehindAPinholeHaveNoAnswer) {
  const Profile fisheye{{800, 800}, Lens({200, 200, 400, 400}, Fisheye{})};
  const auto [point, status] = Move(fisheye, Direction::kUndistort, {400 + 200 * 1.6, 400});
  EXPECT_TRUE(point.hasNaN());
  EXPECT_EQ(status, PointStatus::kBehindCamera);
  EXPECT_FALSE(Lens().Project({0.1, 0, 0}));
  EXPECT_FALSE(Lens().Project({0.1, 0, -1}));
}

TEST(Points, ThatAreNotFiniteSaySo) {
  const Profile profile = TestCamera("mild", {640, 480});
  EXPECT_EQ(Move(profile, Direction::kUndistort, {NAN, 1}).second, PointStatus::kNotFinite);
  EXPECT_EQ(Move(profile, Direction::kDistort, {1, HUGE_VAL}).second, PointStatus::kNotFinite);
}

// From the ideal side, so that a point that is wrongly given no answer cannot pass.
TEST(Points, GoThereAndBackOverTheWholeValidFrame) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> part(0, 1);
  for (const auto& [name, profile] : TestCameras({1920, 1080})) {
    const IdealCamera ideal = FrameIdealCamera(profile, {Framing::kAll});
    const PointMap distort(profile, ideal, Direction::kDistort);
    std::vector<Pixel> real(20001);
    for (Pixel& point : real) point = {1920 * part(random), 1080 * part(random)};
    distort.Apply(real, real);
    std::erase_if(real, [&](const Pixel& point) { return !IsInFrame(point, profile.image_size); });
    ASSERT_GT(real.size(), 5000) << name;

    std::vector<Pixel> moved(real.size());
    PointMap(profile, ideal, Direction::kUndistort).ApplyInParallel(real, moved);
    distort.ApplyInParallel(moved, moved);
    for (size_t i = 0; i < real.size(); ++i) ASSERT_LT((moved[i] - real[i]).norm(), 1e-6) << name;
  }
}

TEST(Points, NeedRoomForEveryResult) {
  const Profile profile = TestCamera("mild", {640, 480});
  std::vector<Pixel> points(3, Pixel::Zero());
  const PointMap map(profile, FrameIdealCamera(profile), Direction::kDistort);
  EXPECT_THROW(map.Apply(points, std::span(points).first(2)), Error);
}

}  // namespace
}  // namespace plumbline
