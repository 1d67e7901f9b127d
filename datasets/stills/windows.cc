#include "plumbline/datasets/stills/windows.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <map>
#include <span>

namespace plumbline {
namespace {

// In frame pixels; right and bottom are just outside.
struct Window {
  int left, top, right, bottom;

  auto operator<=>(const Window&) const = default;
};

Window WindowOf(const Plane& plane) {
  const auto left = static_cast<int>(plane.format.grid.origin_x_px);
  const auto top = static_cast<int>(plane.format.grid.origin_y_px);
  return {left, top, left + plane.pixels.size.width, top + plane.pixels.size.height};
}

void GrowOverContent(const Plane& plane, Window& window) {
  const Window whole = WindowOf(plane);
  const int pixel_bytes = plane.pixels.pixel_bytes();
  const auto is_set = [](std::byte value) { return value != std::byte{0}; };
  for (int y = whole.top; y < whole.bottom; ++y) {
    const std::span row(plane.pixels.Row<std::byte>(y - whole.top),
                        static_cast<size_t>(plane.pixels.size.width) * pixel_bytes);
    const auto first = std::ranges::find_if(row, is_set) - row.begin();
    if (first == std::ssize(row)) continue;
    const auto after_last = std::ranges::find_if(row.rbegin(), row.rend(), is_set) - row.rbegin();
    window = {std::min(window.left, whole.left + static_cast<int>(first / pixel_bytes)),
              std::min(window.top, y),
              std::max(window.right, whole.right - static_cast<int>(after_last / pixel_bytes)),
              std::max(window.bottom, y + 1)};
  }
}

void Crop(Plane& plane, Window window) {
  const Window whole = WindowOf(plane);
  plane.pixels.data = plane.pixels.Row<std::byte>(window.top - whole.top) +
                      std::ptrdiff_t{window.left - whole.left} * plane.pixels.pixel_bytes();
  plane.pixels.size = {window.right - window.left, window.bottom - window.top};
  plane.format.grid.origin_x_px = window.left;
  plane.format.grid.origin_y_px = window.top;
}

bool IsSubsampled(const Plane& plane) {
  return plane.format.grid.step_x > 1 || plane.format.grid.step_y > 1;
}

ImageView AddWindow(const Plane& like, Window window, Picture& picture) {
  PlaneFormat format = like.format;
  format.grid.origin_x_px = window.left;
  format.grid.origin_y_px = window.top;
  return picture.AddPlane({window.right - window.left, window.bottom - window.top},
                          like.pixels.channels, like.pixels.type, format);
}

}  // namespace

Picture FillingTheFrame(const Picture& picture) {
  Picture result{picture.size, {}, picture.owners};
  for (const Plane& plane : picture.planes) {
    const Window data = WindowOf(plane);
    const Window wanted{std::min(data.left, 0), std::min(data.top, 0),
                        std::max(data.right, picture.size.width),
                        std::max(data.bottom, picture.size.height)};
    if (IsSubsampled(plane) || wanted == data) {
      result.planes.push_back(plane);
      continue;
    }
    const ImageView padded = AddWindow(plane, wanted, result);
    std::memset(padded.data, 0, padded.row_bytes * padded.size.height);
    Plane middle = result.planes.back();
    Crop(middle, data);
    for (int y = 0; y < plane.pixels.size.height; ++y) {
      std::copy_n(plane.pixels.Row<std::byte>(y),
                  plane.pixels.size.width * plane.pixels.pixel_bytes(),
                  middle.pixels.Row<std::byte>(y));
    }
  }
  return result;
}

Picture AllocateOutput(const Picture& input, ImageSize size) {
  Picture output{size};
  for (const Plane& plane : input.planes) {
    if (const SampleGrid& grid = plane.format.grid; IsSubsampled(plane)) {
      output.AddPlane({(size.width + grid.step_x - 1) / grid.step_x,
                       (size.height + grid.step_y - 1) / grid.step_y},
                      plane.pixels.channels, plane.pixels.type, plane.format);
    } else {
      Window window = WindowOf(plane);
      window.right += size.width - input.size.width;
      window.bottom += size.height - input.size.height;
      AddWindow(plane, window, output);
    }
  }
  return output;
}

void TrimToFrame(Picture& picture) {
  for (Plane& plane : picture.planes) {
    if (!IsSubsampled(plane)) Crop(plane, {0, 0, picture.size.width, picture.size.height});
  }
}

void TrimToContent(const Picture& input, Picture& output) {
  // Layers that shared a window go on sharing one.
  std::map<Window, Window> grown;
  for (size_t index = 0; index < input.planes.size(); ++index) {
    const Window before = WindowOf(input.planes[index]);
    GrowOverContent(output.planes[index], grown.try_emplace(before, before).first->second);
  }
  for (size_t index = 0; index < input.planes.size(); ++index) {
    Crop(output.planes[index], grown.at(WindowOf(input.planes[index])));
  }
}

}  // namespace plumbline
