#include "plumbline/camera/image.h"

#include <new>

namespace plumbline {

Image AllocateImage(ImageSize size, int channels, SampleType type) {
  constexpr std::align_val_t kCacheLine{64};
  Image image{{.size = size, .channels = channels, .type = type}};
  image.row_bytes = std::ptrdiff_t{size.width} * image.pixel_bytes();
  image.owner = {operator new(image.row_bytes * size.height, kCacheLine),
                 [](void* pixels) { operator delete(pixels, kCacheLine); }};
  image.data = static_cast<std::byte*>(image.owner.get());
  return image;
}

}  // namespace plumbline
