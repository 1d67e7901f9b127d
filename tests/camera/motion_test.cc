#include <gtest/gtest.h>

#include "plumbline/camera/error.h"
#include "plumbline/camera/shutter.h"
#include "plumbline/camera/trajectory.h"

namespace plumbline {
namespace {

TEST(Shutter, CountsFromTheMiddleLineInEachDirection) {
  using enum ReadoutDirection;
  const auto delay_ms = [](ReadoutDirection direction) {
    return 1e3 * Shutter{20, direction}.DelaySeconds({200, 100}, {0, 99});
  };
  EXPECT_NEAR(delay_ms(kTopToBottom), 9.9, 1e-12);
  EXPECT_NEAR(delay_ms(kBottomToTop), -9.9, 1e-12);
  EXPECT_NEAR(delay_ms(kLeftToRight), -9.95, 1e-12);
  EXPECT_NEAR(delay_ms(kRightToLeft), 9.95, 1e-12);
}

TEST(Trajectory, FollowsSteadyMotionThroughWholeTurns) {
  const auto exact = [](double time_s) {
    // Through a matrix, so that the quaternion's sign jumps.
    const Eigen::AngleAxisd turn(4 * time_s, Eigen::Vector3d(1, 2, 3).normalized());
    return Pose{Eigen::Quaterniond(turn.matrix()), {time_s, -2 * time_s, 5}};
  };
  const Knots knots{1, 1.0 / 30, 120};
  std::vector<Pose> controls(knots.control_count());
  for (int i = 0; Pose & control : controls) control = exact(knots.TimeOf(i++));
  const Trajectory trajectory(knots, controls);
  for (int step = 0; step <= 400; ++step) {
    const double time_s = 1 + 0.01 * step;
    const Pose pose = trajectory.WorldFromCamera(time_s);
    EXPECT_LT(pose.rotation.angularDistance(exact(time_s).rotation), 1e-6);
    EXPECT_LT((pose.translation - exact(time_s).translation).norm(), 1e-9);
  }
  EXPECT_THROW(Trajectory(knots, {}), Error);
}

TEST(Trajectory, SlopesAreTheWeightsDerivatives) {
  const Knots knots{0, 0.25, 4};
  for (const double time_s : {0.03, 0.4, 0.6, 0.97}) {
    for (int i = 0; i < 4; ++i) {
      const double change =
          knots.WeightsAt(time_s + 1e-6).value[i] - knots.WeightsAt(time_s - 1e-6).value[i];
      EXPECT_NEAR(knots.WeightsAt(time_s).slope_per_s[i], change / 2e-6, 1e-6);
    }
  }
}

}  // namespace
}  // namespace plumbline
