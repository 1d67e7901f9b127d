#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace plumbline {

// Overlaps three stages, with a fixed number of items in flight: `read` gives them in turn until it
// gives nothing, `work` changes many at once, and `write` takes them in order.
template <class Item>
void RunPipeline(const std::function<std::optional<Item>()>& read,
                 const std::function<void(Item&)>& work, const std::function<void(Item&)>& write) {
  using Held = std::shared_ptr<Item>;
  const auto reader = [&](tbb::flow_control& flow) -> Held {
    if (std::optional<Item> item = read()) return std::make_shared<Item>(std::move(*item));
    flow.stop();
    return nullptr;
  };
  const auto worker = [&](Held item) {
    // Or a thread that waits inside one item's work could start another's, and on a lock it holds.
    tbb::this_task_arena::isolate([&] { work(*item); });
    return item;
  };
  tbb::parallel_pipeline(tbb::this_task_arena::max_concurrency() + 2,
                         tbb::make_filter<void, Held>(tbb::filter_mode::serial_in_order, reader) &
                             tbb::make_filter<Held, Held>(tbb::filter_mode::parallel, worker) &
                             tbb::make_filter<Held, void>(tbb::filter_mode::serial_in_order,
                                                          [&](const Held& item) { write(*item); }));
}

}  // namespace plumbline
