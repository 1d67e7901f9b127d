#include "plumbline/datasets/recycled_memory.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <new>

namespace plumbline {
namespace {

constexpr std::align_val_t kAlignment{64};
constexpr size_t kMaxIdleBytes = size_t{256} << 20;
constexpr size_t kMaxIdleBlocks = 64;

struct FreeAligned {
  void operator()(std::byte* data) const { operator delete(data, kAlignment); }
};

struct Block {
  std::unique_ptr<std::byte, FreeAligned> data;
  size_t size;
};

// Blocks move between lists by splicing, so that giving one back cannot fail.
struct IdleBlocks {
  std::mutex mutex;
  std::list<Block> newest_first;
  size_t bytes = 0;
};

}  // namespace

std::shared_ptr<std::byte> RecycledMemory(size_t bytes) {
  static const auto pool = std::make_shared<IdleBlocks>();
  const auto held = std::make_shared<std::list<Block>>();
  {
    const std::scoped_lock lock(pool->mutex);
    const auto found = std::ranges::find(pool->newest_first, bytes, &Block::size);
    if (found != pool->newest_first.end()) {
      held->splice(held->end(), pool->newest_first, found);
      pool->bytes -= bytes;
    }
  }
  if (held->empty()) {
    held->push_back({{static_cast<std::byte*>(operator new(bytes, kAlignment)), {}}, bytes});
  }
  const auto give_back = [idle = pool, held, bytes](std::byte* /*data*/) {
    const std::scoped_lock lock(idle->mutex);
    idle->newest_first.splice(idle->newest_first.begin(), *held);
    idle->bytes += bytes;
    while (idle->bytes > kMaxIdleBytes || idle->newest_first.size() > kMaxIdleBlocks) {
      idle->bytes -= idle->newest_first.back().size;
      idle->newest_first.pop_back();
    }
  };
  return {held->front().data.get(), give_back};
}

}  // namespace plumbline
