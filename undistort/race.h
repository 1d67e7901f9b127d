#pragma once

#include <algorithm>
#include <limits>

#include "plumbline/undistort/options.h"

namespace plumbline {

// Finds which back end is faster for one kind of plane, by timing the job's own frames. A GPU takes
// a while to start and each frame must travel both ways, so it is tried only once the job has shown
// that it is long and its frames are slow.
class BackendRace {
 public:
  static constexpr double kWorthStartingSeconds = 2;
  static constexpr double kWorthSendingSeconds = 1e-3;
  static constexpr int kGpuTrials = 5;  // The first also compiles and allocates.

  Backend Next() const {
    if (gpu_is_out_ || cpu_total_s_ < kWorthStartingSeconds || cpu_best_s_ < kWorthSendingSeconds) {
      return Backend::kCpu;
    }
    return Backend::kGpu;
  }

  void Record(Backend backend, double seconds) {
    if (backend == Backend::kCpu) {
      cpu_total_s_ += seconds;
      cpu_best_s_ = std::min(cpu_best_s_, seconds);
    } else if (gpu_trials_ < kGpuTrials) {
      gpu_best_s_ = std::min(gpu_best_s_, seconds);
      if (++gpu_trials_ == kGpuTrials && gpu_best_s_ >= cpu_best_s_) gpu_is_out_ = true;
    }
  }

  void RetireGpu() { gpu_is_out_ = true; }

 private:
  double cpu_total_s_ = 0;
  double cpu_best_s_ = std::numeric_limits<double>::infinity();
  double gpu_best_s_ = std::numeric_limits<double>::infinity();
  int gpu_trials_ = 0;
  bool gpu_is_out_ = false;
};

}  // namespace plumbline
