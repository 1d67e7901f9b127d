#include "plumbline/datasets/picture.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "plumbline/datasets/recycled_memory.h"

namespace plumbline {
namespace {

template <class Visitor>
void VisitSample(SampleType type, const Visitor& visit) {
  switch (type) {
    case SampleType::kUint8:
      return visit(uint8_t{});
    case SampleType::kUint16:
      return visit(uint16_t{});
    case SampleType::kFloat:
      return visit(float{});
  }
}

template <class Sample>
constexpr float kWhite = std::is_integral_v<Sample> ? std::numeric_limits<Sample>::max() : 1;

template <class Sample>
Sample FromUnit(float value) {
  if constexpr (std::is_integral_v<Sample>) {
    return static_cast<Sample>(std::lrint(value > 0 ? std::min(value, 1.0F) * kWhite<Sample> : 0));
  } else {
    return value;
  }
}

int ColourChannels(const ImageView& pixels) { return pixels.channels >= 3 ? 3 : 1; }

template <class From, class To>
void ConvertPlane(const Plane& source, const Plane& target) {
  const int colours = ColourChannels(source.pixels);
  const int target_colours = ColourChannels(target.pixels);
  const bool has_alpha = source.pixels.channels > colours;
  const bool multiply = source.format.straight_alpha && !target.format.straight_alpha;
  const bool divide = target.format.straight_alpha && !source.format.straight_alpha;
  for (int y = 0; y < source.pixels.size.height; ++y) {
    const From* from = source.pixels.Row<From>(y);
    To* to = target.pixels.Row<To>(y);
    for (int x = 0; x < source.pixels.size.width; ++x) {
      const float alpha = has_alpha ? from[colours] / kWhite<From> : 1;
      const float gain = multiply ? alpha : (divide && alpha > 0 ? 1 / alpha : 1);
      for (int c = 0; c < colours; ++c) to[c] = FromUnit<To>(from[c] / kWhite<From> * gain);
      if (target_colours > colours) to[1] = to[2] = to[0];
      if (target.pixels.channels > target_colours) to[target_colours] = FromUnit<To>(alpha);
      from += source.pixels.channels;
      to += target.pixels.channels;
    }
  }
}

// With JPEG's weights, so that a photo has the same luma in any format.
template <class Sample>
Sample Brightness(const Sample* rgb) {
  if constexpr (std::is_integral_v<Sample>) {
    return static_cast<Sample>((19595U * rgb[0] + 38470U * rgb[1] + 7471U * rgb[2] + 32768) >> 16);
  } else {
    return 0.299F * rgb[0] + 0.587F * rgb[1] + 0.114F * rgb[2];
  }
}

}  // namespace

ImageView Picture::AddPlane(ImageSize samples, int channels, SampleType type,
                            const PlaneFormat& format) {
  ImageView pixels{.size = samples, .channels = channels, .type = type};
  pixels.row_bytes = (std::ptrdiff_t{samples.width} + 63) / 64 * 64 * pixels.pixel_bytes();
  owners.push_back(RecycledMemory(pixels.row_bytes * samples.height));
  pixels.data = static_cast<std::byte*>(owners.back().get());
  planes.push_back({pixels, format});
  return pixels;
}

Alpha AlphaOf(const Plane& plane) {
  if (plane.pixels.channels == ColourChannels(plane.pixels)) return Alpha::kNone;
  return plane.format.straight_alpha ? Alpha::kStraight : Alpha::kPremultiplied;
}

Picture ConvertPixels(const Picture& picture, SampleType type, Alpha alpha, bool as_rgb) {
  const Plane& source = picture.planes.front();
  if (AlphaOf(source) == Alpha::kNone) alpha = Alpha::kNone;
  const int channels =
      (as_rgb ? 3 : ColourChannels(source.pixels)) + (alpha == Alpha::kNone ? 0 : 1);
  if (source.pixels.type == type && AlphaOf(source) == alpha &&
      source.pixels.channels == channels) {
    return picture;
  }
  Picture result{picture.size};
  result.AddPlane(source.pixels.size, channels, type,
                  {.grid = source.format.grid, .straight_alpha = alpha == Alpha::kStraight});
  VisitSample(source.pixels.type, [&]<class From>(From) {
    VisitSample(type, [&]<class To>(To) { ConvertPlane<From, To>(source, result.planes.front()); });
  });
  return result;
}

Image LumaOf(const Picture& picture) {
  const ImageView source = picture.planes.front().pixels;
  if (source.channels == 1) return {source, picture.owners.front()};
  Image luma = AllocateImage(source.size, 1, source.type);
  VisitSample(source.type, [&]<class Sample>(Sample) {
    const int channels = source.channels;
    const int width = source.size.width;
    for (int y = 0; y < source.size.height; ++y) {
      const Sample* from = source.Row<Sample>(y);
      Sample* to = luma.Row<Sample>(y);
      for (int x = 0; x < width; ++x, from += channels) {
        to[x] = channels >= 3 ? Brightness(from) : *from;
      }
    }
  });
  return luma;
}

}  // namespace plumbline
