// How often the 95% intervals hold the truth: interval_coverage [TRIALS [FIRST_SEED]]

#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "interval_trials.h"

int main(int argc, char** argv) {
  const int trials = argc > 1 ? std::stoi(argv[1]) : 200;
  const int first_seed = argc > 2 ? std::stoi(argv[2]) : 1000;
  std::vector<std::array<double, 4>> errors(trials);
  tbb::parallel_for(0, trials,
                    [&](int i) { errors[i] = plumbline::StandardErrorsOfTrial(first_seed + i); });
  for (size_t quantity = 0; const std::string_view name : plumbline::kTrialQuantities) {
    int stated = 0;
    int held = 0;
    std::vector<std::string> far_off;
    for (int i = 0; i < trials; ++i) {
      const double error = std::abs(errors[i][quantity]);
      stated += std::isnan(error) ? 0 : 1;
      held += error <= 1.96 ? 1 : 0;
      if (error > 4) far_off.push_back(fmt::format("seed {}: {:.1f}", first_seed + i, error));
    }
    fmt::print("{:8} held in {} of {} ({:.1f}%); beyond 4 sigma: [{}]\n", name, held, stated,
               100.0 * held / stated, fmt::join(far_off, ", "));
    ++quantity;
  }
}
