#include "plumbline/calib/detect/sample_line.h"

#include <algorithm>
#include <array>
#include <cstdint>

#define HWY_TARGET_INCLUDE "plumbline/calib/detect/sample_line.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace plumbline::detect::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <int kBytes>
void AddSamplesOf(const ImageView& image, const SampleLine& line, float* sums) {
  constexpr int kMostLanes = 16;
  const hn::CappedTag<float, kMostLanes> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  const int lanes = static_cast<int>(Lanes(floats));
  const auto real = [&](auto value) { return Set(floats, static_cast<float>(value)); };
  const auto whole = [&](auto value) { return Set(ints, static_cast<int>(value)); };
  const auto [width, height] = image.size;

  for (int done = 0; done < line.count; done += lanes) {
    const auto index = Iota(floats, done);
    const auto x =
        Min(Max(MulAdd(index, real(line.step_x), real(line.x)), real(0)), real(width - 1));
    const auto y =
        Min(Max(MulAdd(index, real(line.step_y), real(line.y)), real(0)), real(height - 1));
    // Clamped as integers too, so that not even a NaN can read outside.
    const auto column = Min(Max(ConvertTo(ints, x), whole(0)), whole(width - 2));
    const auto row = Min(Max(ConvertTo(ints, y), whole(0)), whole(height - 2));
    const auto across = Sub(x, ConvertTo(floats, column));
    const auto offset = Add(Mul(row, whole(image.row_bytes)), ShiftLeft<kBytes - 1>(column));

    // One 32-bit load holds both neighbours. With bytes, it ends at them in the lower row, and
    // starts at them in the upper one, so that it never leaves the plane.
    const auto mixed_pair = [&](const std::byte* base, int skipped_bits) {
      const auto words = ShiftRightSame(
          GatherOffset(ints, reinterpret_cast<const int32_t*>(base), offset), skipped_bits);
      const auto mask = whole((1 << 8 * kBytes) - 1);
      const auto left = ConvertTo(floats, And(words, mask));
      const auto right = ConvertTo(floats, And(ShiftRight<8 * kBytes>(words), mask));
      return MulAdd(Sub(right, left), across, left);
    };
    constexpr int kSpareBytes = 4 - 2 * kBytes;
    const auto upper = mixed_pair(image.data, 0);
    const auto lower = mixed_pair(image.data + image.row_bytes - kSpareBytes, 8 * kSpareBytes);
    const auto value = MulAdd(Sub(lower, upper), Sub(y, ConvertTo(floats, row)), upper);

    std::array<float, kMostLanes> values;
    StoreU(Mul(value, real(kBytes == 1 ? 1.0 : 1.0 / 256)), floats, values.data());
    const int count = std::min(lanes, line.count - done);
    for (int i = 0; i < count; ++i) sums[done + i] += values[i];
  }
}

void AddSamples(const ImageView& image, const SampleLine& line, float* sums) {
  (image.type == SampleType::kUint8 ? AddSamplesOf<1> : AddSamplesOf<2>)(image, line, sums);
}

}  // namespace plumbline::detect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plumbline::detect {

HWY_EXPORT(AddSamples);

void AddSamples(const ImageView& image, const SampleLine& line, float* sums) {
  HWY_DYNAMIC_DISPATCH(AddSamples)(image, line, sums);
}

}  // namespace plumbline::detect
#endif
