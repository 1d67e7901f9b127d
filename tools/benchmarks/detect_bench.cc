// Times detection alone, on frames that are already in memory: plumbline-detect-bench INPUT
// Prints the milliseconds for each frame on one thread, and on all.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include "decoded_footage.h"
#include "plumbline/calib/detect.h"
#include "plumbline/datasets/footage.h"

namespace plumbline {
namespace {

double BestMsPerFrame(DecodedFootage& footage) {
  double best_ms = HUGE_VAL;
  for (int run = 0; run < 3; ++run) {
    footage.Rewind();
    const auto start = std::chrono::steady_clock::now();
    DetectBoard(footage);
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    best_ms = std::min(best_ms, taken.count());
  }
  return best_ms / *footage.ExpectedFrames();
}

}  // namespace
}  // namespace plumbline

int main(int argc, char** argv) {
  const std::vector<std::filesystem::path> inputs(argv + 1, argv + argc);
  plumbline::DecodedFootage footage(*plumbline::OpenFootage(inputs));
  const auto time = [&] { return plumbline::BestMsPerFrame(footage); };
  const double one_thread_ms = tbb::task_arena(1).execute(time);
  fmt::print("{} {}\n", one_thread_ms, time());
}
