// What the kernels need beyond Highway's own operations. remap.cc compiles this file, like each
// -inl.h beside it, once for each SIMD target, so none has an include guard.

#include <array>
#include <bit>
#include <cstring>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace plumbline::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> kF32;
constexpr hn::ScalableTag<int32_t> kI32;
constexpr hn::ScalableTag<uint32_t> kU32;
using Floats = hn::Vec<decltype(kF32)>;
using Ints = hn::Vec<decltype(kI32)>;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(kF32));
#define PLUMBLINE_HAS_BLOCKS (HWY_TARGET != HWY_SCALAR)

// Calls body(0), body(1)... with compile-time indices, so that arrays of vectors stay in registers.
template <int kCount, int kFirst = 0, class Body>
HWY_INLINE void Unroll(const Body& body) {
  if constexpr (kFirst < kCount) {
    body(std::integral_constant<int, kFirst>());
    Unroll<kCount, kFirst + 1>(body);
  }
}
#if HWY_COMPILER_MSVC
#define PLUMBLINE_INLINE
#else
#define PLUMBLINE_INLINE HWY_ATTR __attribute__((always_inline))
#endif

HWY_INLINE Floats Splat(float value) { return hn::Set(kF32, value); }

// Adding this to a small float leaves the nearest integer in the low bits. That is quicker than
// Highway's conversions, which also mend overflow.
constexpr float kRounder = 3 << 22;
HWY_INLINE Ints Rounded(Floats value) {
  return hn::BitCast(kI32, value + Splat(kRounder)) - hn::BitCast(kI32, Splat(kRounder));
}

template <int kFactor>
HWY_INLINE Ints Times(Ints value) {
  constexpr int kShift = std::countr_zero(unsigned{kFactor});
  static_assert(kFactor >> kShift <= 3);
  const Ints odd = kFactor >> kShift == 3 ? value + value + value : value;
  return kShift == 0 ? odd : hn::ShiftLeft<kShift>(odd);
}

// Tiles are read in more short runs than a processor's own prefetching can follow.
constexpr int kRowsAhead = 8;
constexpr int kCacheLineBytes = 64;
HWY_INLINE void Prefetch(const std::byte* address, std::ptrdiff_t bytes) {
  for (int line = 0; line < bytes; line += kCacheLineBytes) hwy::Prefetch(address + line);
}

// Stops a compiler from rebuilding an address out of its parts, at a cost to every load.
HWY_INLINE const std::byte* Opaque(const std::byte* address) {
#if !HWY_COMPILER_MSVC
  asm("" : "+r"(address));
#endif
  return address;
}

template <class T>
HWY_INLINE T ReadUnaligned(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

#if PLUMBLINE_HAS_BLOCKS
constexpr hn::Repartition<uint8_t, decltype(kI32)> kU8;
constexpr hn::Repartition<int16_t, decltype(kI32)> kI16;
constexpr hn::Repartition<uint16_t, decltype(kI32)> kU16;
constexpr hn::Repartition<uint64_t, decltype(kI32)> kU64;

using Shorts = hn::Vec<decltype(kI16)>;
HWY_INLINE Shorts AsShorts(Ints bits) { return hn::BitCast(kI16, bits); }
HWY_INLINE Ints AsInts(Shorts bits) { return hn::BitCast(kI32, bits); }
// In the two halves of every lane.
HWY_INLINE Shorts Halves(int low, int high) {
  return AsShorts(hn::Set(kI32, (low & 0xFFFF) | high << 16));
}

// In each lane, the product of the low halves plus that of the high halves.
HWY_INLINE Ints MultiplyPairs(Ints a, Ints b) {
  Ints rest = hn::Zero(kI32);
  const Ints sum =
      hn::ReorderWidenMulAccumulate(kI32, AsShorts(a), AsShorts(b), hn::Zero(kI32), rest);
  return hn::RearrangeToOddPlusEven(sum, rest);
}

// A vector whose i-th piece of kBytes is read from address(i). Broadcast loads and blends do this
// several times faster than the processors' own gather instructions.
template <int kBytes, int kCount = 4 * kLanes / kBytes, int kFirst = 0, class Address>
HWY_INLINE Ints Assemble(const Address& address) {
  if constexpr (kCount > 1) {
    const Ints low = Assemble<kBytes, kCount / 2, kFirst>(address);
    const Ints high = Assemble<kBytes, kCount / 2, kFirst + kCount / 2>(address);
    constexpr int kHalfBytes = kBytes * kCount / 2;
    if constexpr (kHalfBytes == 4) {
      return hn::OddEven(high, low);
    } else if constexpr (kHalfBytes == 8) {
      return hn::BitCast(kI32, hn::OddEven(hn::BitCast(kU64, high), hn::BitCast(kU64, low)));
    } else if constexpr (kHalfBytes == 16) {
      return hn::OddEvenBlocks(high, low);
    } else {
      return hn::ConcatUpperLower(kI32, high, low);
    }
  } else if constexpr (kBytes == 4) {
    return hn::Set(kI32, ReadUnaligned<int32_t>(address(kFirst)));
  } else if constexpr (kBytes == 8) {
    return hn::BitCast(kI32, hn::Set(kU64, ReadUnaligned<uint64_t>(address(kFirst))));
  } else {
    return hn::BitCast(kI32,
                       hn::LoadDup128(kU8, reinterpret_cast<const uint8_t*>(address(kFirst))));
  }
}

// In each block of 16 bytes, byte i becomes byte kFrom(i), or zero where that is negative.
template <auto kFrom>
HWY_INLINE Ints ShuffleBytes(Ints bytes) {
  alignas(64) static constexpr auto kIndices = [] {
    std::array<uint8_t, size_t{4} * kLanes> indices{};
    for (int i = 0; i < 4 * kLanes; ++i) indices[i] = kFrom(i % 16) < 0 ? 0x80 : kFrom(i % 16);
    return indices;
  }();
  return hn::BitCast(
      kI32, hn::TableLookupBytesOr0(hn::BitCast(kU8, bytes), hn::Load(kU8, kIndices.data())));
}

// Bytes kLow and kHigh of each lane, widened into its two halves.
template <int kLow, int kHigh>
constexpr int WidenBytes(int i) {
  const int byte = std::array{kLow, -1, kHigh, -1}[i % 4];
  return byte < 0 ? -1 : i / 4 * 4 + byte;
}
#else
Ints MultiplyPairs(Ints a, Ints b);  // Named only in branches that this target discards.
#endif

}  // namespace plumbline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
