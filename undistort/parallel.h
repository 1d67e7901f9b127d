#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace plumbline {

// Calls `work` for each of 0 to count - 1. Isolated, so that a thread that waits here takes on none
// of its caller's other tasks, which may want a lock that it holds.
template <class Work>
void ForEachIndex(int count, bool multithreaded, const Work& work) {
  if (multithreaded && count > 1) {
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, work); });
  } else {
    for (int index = 0; index < count; ++index) work(index);
  }
}

}  // namespace plumbline
