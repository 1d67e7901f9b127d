// The direct kernel's second pass, which weighs the taps.

HWY_BEFORE_NAMESPACE();
namespace plumbline::HWY_NAMESPACE {

#if PLUMBLINE_HAS_BLOCKS
constexpr int LowHalfTwice(int i) { return i / 4 * 4 + i % 2; }

// Bilinear weights fit 16 bits even as products, so 8-bit pixels need never become floats.
template <int kChannels, class Reader>
HWY_INLINE void WeighBytes(const Reader& reader, const Located& at, std::byte* to) {
  const Ints mask = AsInts(Halves(kFractionMask, kFractionMask));
  const Shorts across = AsShorts(
      hn::Xor(hn::And(ShuffleBytes<LowHalfTwice>(at.x), mask), hn::Set(kI32, kFractionMask)));
  const Shorts down = AsShorts(hn::And(ShuffleBytes<LowHalfTwice>(at.y), mask));
  const Shorts lower = hn::MulFixedPoint15(across, down + down);
  const std::array<Ints, 2> weights = {AsInts(across - lower), AsInts(lower)};
  std::array<Ints, kChannels> sum;
  reader.Read(at, [&](auto tap, const auto& run) PLUMBLINE_INLINE {
    Unroll<kChannels>([&](auto c) PLUMBLINE_INLINE {
      const Ints row = MultiplyPairs(run.template Pair<0, c>(), weights[tap]);
      sum[c] = tap == 0 ? row + hn::Set(kI32, 1 << (kFractionBits - 1))
                        : hn::ShiftRight<kFractionBits>(sum[c] + row);
    });
  });
  StoreIntegers<uint8_t>(sum, to);
}

// With a whole pixel in each word, its even and its odd bytes are weighed in 16 bits each.
template <int kChannels, class Reader>
HWY_INLINE void WeighColourBytes(const Reader& reader, const Located& at, std::byte* to) {
  const auto fraction = [&](Ints fixed) PLUMBLINE_INLINE {
    return hn::ShiftLeft<16 - kFractionBits>(hn::BitCast(kU16, ShuffleBytes<LowHalfTwice>(fixed)));
  };
  const auto x = fraction(at.x);
  const auto y = fraction(at.y);
  const auto both = hn::MulHigh(x, y);
  const std::array weights = {hn::SaturatedSub(hn::Not(x), y - both), x - both, y - both, both};
  const auto high_bytes = hn::Set(kU16, 0xFF00);
  auto even = hn::Set(kU16, 128 + 2);  // A half, and what four products lose by rounding down.
  auto odd = even;
  reader.Read(at, [&](auto row, const auto& run) PLUMBLINE_INLINE {
    Unroll<2>([&](auto tap) PLUMBLINE_INLINE {
      const auto pixels = hn::BitCast(kU16, run.words[tap]);
      even += hn::MulHigh(hn::ShiftLeft<8>(pixels), weights[2 * row + tap]);
      odd += hn::MulHigh(hn::And(pixels, high_bytes), weights[2 * row + tap]);
    });
  });
  const Ints pixels = hn::BitCast(kI32, hn::Or(hn::ShiftRight<8>(even), hn::And(odd, high_bytes)));
  kChannels == 3 ? StoreLowThree(pixels, to) : StoreLow<uint32_t>(pixels, to);
}

// Four floats fill a block, so such pixels are weighed whole, with no turning into lanes and back.
template <int kTaps, class Reader>
HWY_INLINE void WeighBlocks(const Reader& reader, const Located& at, std::byte* to) {
  constexpr int kBlocks = kLanes / 4;
  const auto across = WeightsAt<kTaps>(Fraction(at.x));
  const auto down = WeightsAt<kTaps>(Fraction(at.y));
  Unroll<4>([&](auto part) PLUMBLINE_INLINE {
    const auto spread = hn::IndicesFromVec(kF32, hn::ShiftRight<2>(hn::Iota(kI32, part * kLanes)));
    Floats sum = hn::Zero(kF32);
    Unroll<kTaps>([&](auto row) PLUMBLINE_INLINE {
      const std::byte* const start = reader.Row(row);
      Floats along_row = hn::Zero(kF32);
      Unroll<kTaps>([&](auto tap) PLUMBLINE_INLINE {
        const Floats pixels =
            hn::BitCast(kF32, Assemble<16>([&](int block) PLUMBLINE_INLINE {
                          return start + at.offsets[part * kBlocks + block] + 16 * tap;
                        }));
        const Floats weight = hn::TableLookupLanes(across[tap], spread);
        along_row = tap == 0 ? pixels * weight : hn::MulAdd(pixels, weight, along_row);
      });
      sum = hn::MulAdd(along_row, hn::TableLookupLanes(down[row], spread), sum);
    });
    hn::StoreU(sum, kF32, reinterpret_cast<float*>(to) + part * kLanes);
  });
}

#if HWY_CAP_GE256
// The same for a linear filter, with both taps of a row in one load, and the rows mixed first.
template <class Reader>
HWY_INLINE void WeighBlockPairs(const Reader& reader, const Located& at, std::byte* to) {
  const auto mix = [](Floats a, Floats b, Floats fractions, Ints pixels) PLUMBLINE_INLINE {
    const Floats fraction = hn::TableLookupLanes(fractions, hn::IndicesFromVec(kF32, pixels));
    return hn::MulAdd(b, fraction, hn::NegMulAdd(a, fraction, a));
  };
  const Floats across = Fraction(at.x);
  const Floats down = Fraction(at.y);
  Unroll<4>([&](auto part) PLUMBLINE_INLINE {
    constexpr int kFirst = part * kLanes / 4;
    const Ints pixels = hn::ShiftRight<2>(hn::Iota(kI32, part * kLanes));
    // Of every second pixel, from the part's first or its second.
    const auto taps = [&](int odd) PLUMBLINE_INLINE {
      const auto load = [&](int row) PLUMBLINE_INLINE {
        const auto pair = [&](int i) PLUMBLINE_INLINE {
          return hn::LoadU(
              hn::FixedTag<float, 8>(),
              reinterpret_cast<const float*>(reader.Row(row) + at.offsets[kFirst + odd + i]));
        };
#if HWY_CAP_GE512
        return hn::Combine(kF32, pair(2), pair(0));
#else
        return pair(0);
#endif
      };
      return mix(load(0), load(1), down,
                 hn::Or(hn::And(pixels, hn::Set(kI32, ~1)), hn::Set(kI32, odd)));
    };
    const Floats even = taps(0);
    const Floats odd = taps(1);
    hn::StoreU(mix(hn::OddEvenBlocks(hn::SwapAdjacentBlocks(odd), even),
                   hn::OddEvenBlocks(odd, hn::SwapAdjacentBlocks(even)), across, pixels),
               kF32, reinterpret_cast<float*>(to) + part * kLanes);
  });
}
#endif
#endif

// Writes kLanes pixels.
template <class Sample, int kChannels, int kTaps, class Reader>
HWY_INLINE void Weigh(const Reader& reader, const Located& at, float max, std::byte* to) {
#if PLUMBLINE_HAS_BLOCKS
  if constexpr (sizeof(Sample) == 1 && kTaps == 2 && kChannels > 2) {
    WeighColourBytes<kChannels>(reader, at, to);
  } else if constexpr (sizeof(Sample) == 1 && kTaps == 2) {
    WeighBytes<kChannels>(reader, at, to);
  } else if constexpr (sizeof(Sample) * kChannels == 16) {
#if HWY_CAP_GE256
    if (kTaps == 2) return WeighBlockPairs(reader, at, to);
#endif
    WeighBlocks<kTaps>(reader, at, to);
  } else
#endif
  {
    using Filter = RowFilter<Sample, kTaps>;
    const Filter filter(WeightsAt<kTaps>(Fraction(at.x)).data());
    const auto down = WeightsAt<kTaps>(Fraction(at.y));
    std::array<Floats, kChannels> sum;
    reader.Read(at, [&](auto tap, const auto& run) PLUMBLINE_INLINE {
      Unroll<kChannels>([&](auto c) PLUMBLINE_INLINE {
        const Floats row = filter.template Sum<c>(run);
        sum[c] = tap == 0 ? row * down[tap] : hn::MulAdd(row, down[tap], sum[c]);
        if (Filter::kGain != 1 && tap == kTaps - 1) sum[c] *= Splat(1 / Filter::kGain);
      });
    });
    StoreColour<Sample, /*kMayOvershoot=*/(kTaps > 2)>(sum, max, to);
  }
}

}  // namespace plumbline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
