#pragma once

#include <string>

#include <gtest/gtest.h>

#include "plumbline/undistort/warp.h"
#include "scenes.h"

namespace plumbline {

// What a source position reads as where the output is empty.
inline constexpr float kNowhere = -1000;

// Runs a test on each SIMD target that this machine has, and on OpenGL.
class EveryBackEnd : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  void TearDown() override;

  static Warp MakeWarp(const Profile& profile, WarpOptions options);
  static Image Apply(const Warp& warp, ConstImageView source, const PlaneFormat& format = {},
                     const ReadoutMotion& motion = {});
  // Where the warp really reads, as two float channels: a linear filter of a picture of positions.
  static Image SourcePositions(const Profile& profile, WarpOptions options,
                               const ReadoutMotion& motion = {});
};

}  // namespace plumbline
