#include "plumbline/tools/interrupt.h"

#include <array>
#include <atomic>
#include <csignal>
#include <thread>

#include "plumbline/datasets/staged_file.h"

namespace plumbline {
namespace {

std::atomic<int> caught_signal = 0;

// A handler may not touch files, so it wakes a thread that can.
void PassOnSignal(int signal) {
  caught_signal = signal;
  caught_signal.notify_one();
}

void CleanUpAfterSignal() {
  caught_signal.wait(0);
  StagedFile::AbandonAll();
  std::signal(caught_signal, SIG_DFL);
  std::raise(caught_signal);
}

}  // namespace

void CleanUpIfInterrupted() {
  std::thread(CleanUpAfterSignal).detach();
#ifdef SIGHUP
  constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP};
#else
  constexpr std::array kSignals = {SIGINT, SIGTERM};
#endif
  for (const int signal : kSignals) {
    // A shell has its background jobs ignore Ctrl-C.
    if (std::signal(signal, PassOnSignal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace plumbline
