#include "interval_trials.h"

#include <cmath>

#include "plumbline/calib/calibrate.h"
#include "simulation.h"

namespace plumbline {

std::array<double, 4> StandardErrorsOfTrial(uint32_t seed) {
  const Simulation truth = RandomSimulation(seed);
  const Profile profile = Calibrate(truth.Film()).profile;
  const auto& sigma = profile.quality->sigma;
  const Pinhole& fitted = profile.lens.pinhole();
  const Pinhole& exact = truth.lens.pinhole();
  const auto& [status, shutter, readout_sigma_ms, frame_rate_hz] = profile.rolling_shutter;
  double readout = NAN;
  if (shutter) {
    readout = shutter->direction != truth.shutter.direction
                  ? HUGE_VAL
                  : (shutter->readout_ms - truth.shutter.readout_ms) / *readout_sigma_ms;
  }
  return {(fitted.fx - exact.fx) / sigma.at("fx"), (fitted.cx - exact.cx) / sigma.at("cx"),
          (fitted.cy - exact.cy) / sigma.at("cy"), readout};
}

}  // namespace plumbline
