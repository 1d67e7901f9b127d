#pragma once

#include <cstddef>
#include <memory>

namespace plumbline {

// Uninitialised and aligned to 64 bytes. Freed blocks are kept for the next frame of the same size,
// since fresh ones cost a page fault every 4 KiB: a tenth of the time of a folder of photos.
std::shared_ptr<std::byte> RecycledMemory(size_t bytes);

}  // namespace plumbline
