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
  const hn::RebindToUnsigned<decltype(kI16)> u16;
  const auto fraction = [&](Ints fixed) PLUMBLINE_INLINE {
    return hn::ShiftLeft<16 - kFractionBits>(hn::BitCast(u16, ShuffleBytes<LowHalfTwice>(fixed)));
  };
  const auto x = fraction(at.x);
  const auto y = fraction(at.y);
  const auto both = hn::MulHigh(x, y);
  const std::array weights = {hn::SaturatedSub(hn::Not(x), y - both), x - both, y - both, both};
  const auto high_bytes = hn::Set(u16, 0xFF00);
  auto even = hn::Set(u16, 128 + 2);  // A half, and what four products lose by rounding down.
  auto odd = even;
  reader.Read(at, [&](auto row, const auto& run) PLUMBLINE_INLINE {
    Unroll<2>([&](auto tap) PLUMBLINE_INLINE {
      const auto pixels = hn::BitCast(u16, run.words[tap]);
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
