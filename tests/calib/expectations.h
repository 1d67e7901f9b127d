#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "simulation.h"

namespace plumbline {

inline std::vector<std::string> Codes(const Profile& profile) {
  std::vector<std::string> codes;
  for (const Finding& finding : profile.quality->findings) codes.push_back(finding.code);
  return codes;
}

inline void ExpectRecovered(const Simulation& truth, const Profile& profile,
                            double lens_px = 0.15) {
  EXPECT_LT(LensErrorPx(truth, profile), lens_px);
  ASSERT_EQ(profile.rolling_shutter.status, ReadoutStatus::kMeasured);
  EXPECT_NEAR(profile.rolling_shutter.shutter->readout_ms / truth.shutter.readout_ms, 1, 0.01);
  EXPECT_EQ(profile.rolling_shutter.shutter->direction, truth.shutter.direction);
}

}  // namespace plumbline
