#include "plumbline/calib/detect/pyramid.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "plumbline/calib/detect/sample_line.h"

namespace plumbline::detect {
namespace {

constexpr int kSmallestSide = 24;

// Deep pictures (thermal, raw, linear light) often use a sliver of their range.
template <class Sample>
Image Stretched(const Image& luma) {
  const auto tone = [](Sample value) {
    if constexpr (std::is_integral_v<Sample>) return static_cast<float>(value);
    // Roughly a display's gamma, which leaves room for a board beside highlights. NaN is black.
    return value > 0 ? std::sqrt(std::min<float>(value, 1e5F)) : 0.0F;
  };
  const auto row = [&](int y) { return std::span(luma.Row<Sample>(y), luma.size.width); };
  float lowest = tone(row(0)[0]);
  float highest = lowest;
  for (int y = 0; y < luma.size.height; ++y) {
    for (const Sample value : row(y)) {
      lowest = std::min(lowest, tone(value));
      highest = std::max(highest, tone(value));
    }
  }
  const float gain = highest > lowest ? 65280 / (highest - lowest) : 0;
  Image stretched = AllocateImage(luma.size, 1, SampleType::kUint16);
  for (int y = 0; y < luma.size.height; ++y) {
    std::ranges::transform(row(y), stretched.Row<uint16_t>(y), [&](Sample value) {
      return static_cast<uint16_t>((tone(value) - lowest) * gain);
    });
  }
  return stretched;
}

template <class Sample>
Image Halved(const Image& image) {
  const ImageSize size{image.size.width / 2, image.size.height / 2};
  Image half = AllocateImage(size, 1, SampleType::kUint16);
  for (int y = 0; y < size.height; ++y) {
    const Sample* __restrict upper = image.Row<Sample>(2 * y);
    const Sample* __restrict lower = image.Row<Sample>(2 * y + 1);
    auto* __restrict out = half.Row<uint16_t>(y);
    for (std::ptrdiff_t x = 0; x < size.width; ++x) {
      const int sum = upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1];
      out[x] = static_cast<uint16_t>(sizeof(Sample) == 1 ? sum * 64 : sum / 4);
    }
  }
  return half;
}

}  // namespace

Pyramid::Pyramid(const Image& luma) {
  levels_.push_back(luma.type == SampleType::kUint8    ? luma
                    : luma.type == SampleType::kUint16 ? Stretched<uint16_t>(luma)
                                                       : Stretched<float>(luma));
  while (std::min(levels_.back().size.width, levels_.back().size.height) >= 2 * kSmallestSide) {
    const Image& last = levels_.back();
    levels_.push_back(last.type == SampleType::kUint8 ? Halved<uint8_t>(last)
                                                      : Halved<uint16_t>(last));
  }
}

Image Pyramid::Flattened() const {
  const ImageSize size = levels_[0].size;
  Image flat = AllocateImage(size, 1, SampleType::kUint16);
  Eigen::ArrayXf fine(size.width);
  Eigen::ArrayXf coarse(size.width);
  for (int y = 0; y < size.height; ++y) {
    AddLine(0, Vec2(0, y), Vec2(1, 0), size.width, fine.setZero().data());
    AddLine(levels() - 1, Vec2(0, y), Vec2(1, 0), size.width, coarse.setZero().data());
    // Clipped, so that the outlines of things do not outshine the pattern.
    Eigen::Map<Eigen::ArrayX<uint16_t>>(flat.Row<uint16_t>(y), size.width) =
        (((fine - coarse).max(-16.0F).min(16.0F) + 16) * 2000).cast<uint16_t>();
  }
  return flat;
}

int Pyramid::LevelFor(float step_px) const {
  int index = 0;
  while (index + 1 < levels() && step_px > 1.45F * static_cast<float>(1 << index)) ++index;
  return index;
}

float Pyramid::DistanceToBorder(const Vec2& point) const {
  const Vec2 last(levels_[0].size.width - 1, levels_[0].size.height - 1);
  return std::min(point.minCoeff(), (last - point).minCoeff());
}

void Pyramid::AddLine(int level, const Vec2& first, const Vec2& step, int count,
                      float* sums) const {
  const float scale = 1.0F / static_cast<float>(1 << level);
  const Vec2 start = (first.array() + 0.5F) * scale - 0.5F;
  AddSamples(levels_[level], {start.x(), start.y(), scale * step.x(), scale * step.y(), count},
             sums);
}

}  // namespace plumbline::detect
