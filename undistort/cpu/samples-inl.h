// Moves samples between memory and vectors that hold one pixel to a lane. Compiled once for each
// SIMD target by remap.cc, so it has no include guard.

#include <array>
#include <cstring>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace plumbline::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> kF32;
constexpr hn::ScalableTag<int32_t> kI32;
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

template <class T>
HWY_INLINE T ReadUnaligned(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

#if PLUMBLINE_HAS_BLOCKS
constexpr hn::Repartition<uint8_t, decltype(kI32)> kU8;
constexpr hn::Repartition<int16_t, decltype(kI32)> kI16;
constexpr hn::Repartition<uint64_t, decltype(kI32)> kU64;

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
#endif

// For each lane, kTaps pixels that are neighbours in a source row, as 32-bit words.
template <class Sample, int kChannels, int kTaps>
struct Run {
  static constexpr int kSampleBytes = sizeof(Sample);
  static constexpr int kBytes = kTaps * kChannels * kSampleBytes;
  static constexpr int kWords =
      kBytes <= 4 ? 1 : (kBytes % 16 == 12 ? (kBytes + 4) / 4 : (kBytes + 7) / 8 * 2);
  static constexpr int kBytesRead = 4 * kWords;
  // 8-bit colour is regrouped by channel as it is loaded, which puts neighbouring taps in one word.
  static constexpr bool kByChannel = PLUMBLINE_HAS_BLOCKS && kSampleBytes == 1 && kChannels > 2;

  static constexpr int ByteOf(int tap, int channel) {
    return kByChannel ? channel * kTaps + tap : (tap * kChannels + channel) * kSampleBytes;
  }
  static constexpr int ByChannel(int i) {
    const int byte = i % kBytesRead;
    return byte < kBytes ? i - byte + byte % kTaps * kChannels + byte / kTaps : -1;
  }

  // Reads kBytesRead bytes from each address(lane).
  template <class Address>
  static HWY_INLINE Run Gather(const Address& address) {
    Run run;
#if PLUMBLINE_HAS_BLOCKS
    Unroll<(kWords + 3) / 4>([&](auto quad) PLUMBLINE_INLINE {
      constexpr int kFirst = 4 * quad;
      constexpr int kCount = std::min(4, kWords - kFirst);
      // Pieces from the lanes first, first + stride...
      const auto load = [&](int first, int stride) PLUMBLINE_INLINE {
        const Ints pieces = Assemble<4 * kCount>(
            [&](int i) PLUMBLINE_INLINE { return address(first + stride * i) + 16 * quad; });
        if constexpr (kByChannel) return ShuffleBytes<ByChannel>(pieces);
        return pieces;
      };
      if constexpr (kCount == 1) {
        run.words[kFirst] = load(0, 1);
      } else if constexpr (kCount == 2) {
        const Ints low = load(0, 1);
        const Ints high = load(kLanes / 2, 1);
        run.words[kFirst] = hn::ConcatEven(kI32, high, low);
        run.words[kFirst + 1] = hn::ConcatOdd(kI32, high, low);
      } else {
        Transpose(load(0, 4), load(1, 4), load(2, 4), load(3, 4), &run.words[kFirst]);
      }
    });
#else
    for (int word = 0; word < kWords; ++word) {
      run.words[word] = hn::Set(kI32, ReadUnaligned<int32_t>(address(0) + 4 * word));
    }
#endif
    return run;
  }

  template <int kTap, int kChannel>
  HWY_INLINE Floats At() const {
    constexpr int kByte = ByteOf(kTap, kChannel);
    if constexpr (kSampleBytes == 4) {
      return hn::BitCast(kF32, words[kByte / 4]);
    } else {
      const hn::RebindToUnsigned<decltype(kI32)> u32;
      auto bits = hn::BitCast(u32, words[kByte / 4]);
      if constexpr (kByte % 4 != 0) bits = hn::ShiftRight<kByte % 4 * 8>(bits);
      if constexpr (kByte % 4 + kSampleBytes != 4) {
        bits = hn::And(bits, hn::Set(u32, hwy::LimitsMax<Sample>()));
      }
      return hn::ConvertTo(kF32, hn::BitCast(kI32, bits));
    }
  }

#if PLUMBLINE_HAS_BLOCKS
  // 8-bit taps kTap and kTap + 1, in the halves of each lane.
  template <int kTap, int kChannel>
  HWY_INLINE Ints Pair() const {
    constexpr int kByte = ByteOf(kTap, kChannel);
    return ShuffleBytes<WidenBytes<kByte % 4, ByteOf(kTap + 1, kChannel) % 4>>(words[kByte / 4]);
  }

  // Each block of four lanes, as the rows of a matrix.
  static HWY_INLINE void Transpose(Ints a, Ints b, Ints c, Ints d, Ints* columns) {
    const auto ab_low = hn::BitCast(kU64, hn::InterleaveLower(kI32, a, b));
    const auto ab_high = hn::BitCast(kU64, hn::InterleaveUpper(kI32, a, b));
    const auto cd_low = hn::BitCast(kU64, hn::InterleaveLower(kI32, c, d));
    const auto cd_high = hn::BitCast(kU64, hn::InterleaveUpper(kI32, c, d));
    columns[0] = hn::BitCast(kI32, hn::InterleaveLower(kU64, ab_low, cd_low));
    columns[1] = hn::BitCast(kI32, hn::InterleaveUpper(kU64, ab_low, cd_low));
    columns[2] = hn::BitCast(kI32, hn::InterleaveLower(kU64, ab_high, cd_high));
    columns[3] = hn::BitCast(kI32, hn::InterleaveUpper(kU64, ab_high, cd_high));
  }
#endif

  std::array<Ints, kWords> words;
};

// Writes kLanes pixels whose values, as Floats or Ints, are already in the sample's range.
template <class Sample, class V, size_t kChannels>
HWY_INLINE void StorePixels(const std::array<V, kChannels>& values, std::byte* to) {
  const hn::Rebind<Sample, decltype(kI32)> d;
  auto* samples = reinterpret_cast<Sample*>(to);
  const auto narrow = [&](int channel) PLUMBLINE_INLINE {
    if constexpr (sizeof(Sample) == 4) {
      return values[channel];
    } else {
      return hn::DemoteTo(d, values[channel]);
    }
  };
  if constexpr (kChannels == 1) {
    hn::StoreU(narrow(0), d, samples);
  } else if constexpr (kChannels == 2) {
    hn::StoreInterleaved2(narrow(0), narrow(1), d, samples);
  } else if constexpr (kChannels == 3) {
    hn::StoreInterleaved3(narrow(0), narrow(1), narrow(2), d, samples);
  } else if constexpr (sizeof(Sample) == 1) {
    const Ints low = hn::Or(values[0], hn::ShiftLeft<8>(values[1]));
    const Ints high = hn::Or(hn::ShiftLeft<16>(values[2]), hn::ShiftLeft<24>(values[3]));
    hn::StoreU(hn::Or(low, high), kI32, reinterpret_cast<int32_t*>(to));
  } else {
    hn::StoreInterleaved4(narrow(0), narrow(1), narrow(2), narrow(3), d, samples);
  }
}

}  // namespace plumbline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
