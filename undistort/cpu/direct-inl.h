// The kernel for nearly every pixel: an unstretched linear or cubic filter with all its taps inside
// the picture. It makes two passes, first finding the taps and then weighing them, because as one
// the chain of dependent instructions is too long for a processor to overlap with the next.

HWY_BEFORE_NAMESPACE();
namespace plumbline::HWY_NAMESPACE {

// Adding kFixedBias to a position below it makes the float's bits a fixed-point number.
constexpr float kFixedBias = 512;
constexpr int kFractionBits = 14;
constexpr int kFractionMask = (1 << kFractionBits) - 1;
constexpr int kBiasedZero = std::bit_cast<int32_t>(kFixedBias) >> kFractionBits;

// Positions must fit the fixed point and offsets 32 bits, and the picture must hold a window.
HWY_INLINE bool SuitsDirectKernel(const TileJob& tile_job) {
  const ConstImageView& source = tile_job.job.source;
  const Tile& tile = tile_job.tile;
  return std::max(tile.footprint.width, tile.footprint.height) < kFixedBias &&
         std::abs(source.row_bytes) < (1 << 21) && source.size.width >= 16 &&
         source.size.height >= 8 && tile.area.width >= kLanes;
}

// One vector of output pixels, between the passes.
struct Located {
  Ints x, y;                                      // Fixed point.
  HWY_ALIGN std::array<int32_t, kLanes> offsets;  // Of each lane's first tap, or its window's.
  Ints within;  // A lane's column in its window in the low half, and its row in the high half.
};

// Finds and reads each lane's taps on their own.
template <class Sample, int kChannels, int kTaps>
class LaneReader {
 public:
  using Taps = Run<Sample, kChannels, kTaps>;
  static constexpr int kPixelBytes = kChannels * sizeof(Sample);

  HWY_INLINE explicit LaneReader(const TileJob& tile_job)
      : corner_(tile_job.job.source.Row<std::byte>(tile_job.tile.footprint.y) +
                std::ptrdiff_t{tile_job.tile.footprint.x} * kPixelBytes),
        row_bytes_(tile_job.job.source.row_bytes) {}

  HWY_INLINE void Locate(Ints x, Ints y, Located& at) const {
    const Ints zero = hn::Set(kI32, kBiasedZero + kTaps / 2 - 1);
    const Ints column = hn::ShiftRight<kFractionBits>(x) - zero;
    const Ints row = hn::ShiftRight<kFractionBits>(y) - zero;
    hn::Store(row * hn::Set(kI32, static_cast<int32_t>(row_bytes_)) + Times<kPixelBytes>(column),
              kI32, at.offsets.data());
  }
  static constexpr bool ReachedAll() { return true; }

  HWY_INLINE const std::byte* Row(int tap) const { return corner_ + tap * row_bytes_; }

  // Calls use(tap, run) for each row of taps.
  template <class Use>
  HWY_INLINE void Read(const Located& at, const Use& use) const {
    Unroll<kTaps>([&](auto tap) PLUMBLINE_INLINE {
      use(tap,
          Taps::Gather([&](int lane) PLUMBLINE_INLINE { return Row(tap) + at.offsets[lane]; }));
    });
  }

 private:
  const std::byte* corner_;
  std::ptrdiff_t row_bytes_;
};

#if PLUMBLINE_HAS_BLOCKS
// A warp is smooth, so four neighbouring pixels of one or two bytes mostly find all their taps in a
// window 16 bytes wide and one row taller than the filter. That takes a third of the loads.
template <class Sample, int kChannels, int kTaps>
class WindowReader {
 public:
  using Taps = Run<Sample, kChannels, kTaps>;
  static constexpr int kPixelBytes = kChannels * sizeof(Sample);

  static bool Suits(ConstImageView source) { return std::abs(source.row_bytes) < (1 << 15); }

  HWY_INLINE explicit WindowReader(const TileJob& tile_job) : lanes_(tile_job) {
    const ConstImageView& source = tile_job.job.source;
    const Rect& footprint = tile_job.tile.footprint;
    steps_ = Halves(kPixelBytes, static_cast<int>(source.row_bytes));
    last_ = Halves(std::min(source.size.width - footprint.x, 1024) - kWindowPixels,
                   std::min(source.size.height - footprint.y, 1024) - kTaps - 1);
  }

  HWY_INLINE void Locate(Ints x, Ints y, Located& at) {
    constexpr int kZero = (kBiasedZero & 0xFFFF) + kTaps / 2 - 1;
    const Shorts place = hn::OddEven(AsShorts(hn::ShiftLeft<16 - kFractionBits>(y)),
                                     AsShorts(hn::ShiftRight<kFractionBits>(x))) -
                         Halves(kZero, kZero);
    Shorts first = hn::Min(place, AsShorts(hn::Shuffle2301(AsInts(place))));
    first = hn::Min(hn::Min(first, last_), AsShorts(hn::Shuffle1032(AsInts(first))));
    farthest_ = hn::Max(farthest_, place - first);
    at.within = AsInts(place - first);
    hn::Store(MultiplyPairs(AsInts(first), AsInts(steps_)), kI32, at.offsets.data());
  }
  // Whether every lane so far has its taps in its window.
  HWY_INLINE bool ReachedAll() const {
    return hn::AllFalse(kI16, farthest_ > Halves(kWindowPixels - kTaps, 1));
  }

  template <class Use>
  HWY_INLINE void Read(const Located& at, const Use& use) const {
    const Ints first_byte = ShuffleBytes<FirstByteOfLane>(Times<kPixelBytes>(at.within));
    const auto is_lower = at.within > hn::Set(kI32, 0xFFFF);
    const auto read = [&](int row) PLUMBLINE_INLINE {
      const Ints windows = Assemble<16>(
          [&](int block) PLUMBLINE_INLINE { return lanes_.Row(row) + at.offsets[4 * block]; });
      Taps run;
      Unroll<Taps::kWords>([&](auto word) PLUMBLINE_INLINE {
        run.words[word] = hn::TableLookupBytes(
            windows, first_byte + hn::Set(kI32, 0x03020100 + 0x04040404 * word));
      });
      return run;
    };
    Taps upper = read(0);
    Unroll<kTaps>([&](auto tap) PLUMBLINE_INLINE {
      const Taps lower = read(tap + 1);
      Unroll<Taps::kWords>([&](auto word) PLUMBLINE_INLINE {
        upper.words[word] = hn::IfThenElse(is_lower, lower.words[word], upper.words[word]);
      });
      use(tap, upper);
      upper = lower;
    });
  }

 private:
  static constexpr int kWindowPixels = 16 / kPixelBytes;
  static constexpr int FirstByteOfLane(int i) { return i / 4 * 4; }

  LaneReader<Sample, kChannels, kTaps> lanes_;
  Shorts steps_;
  Shorts last_;  // The window that ends at the picture's last column and row.
  Shorts farthest_ = hn::Zero(kI16);
};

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
#endif

HWY_INLINE Floats Fraction(Ints fixed) {
  const Floats whole = hn::BitCast(kF32, hn::And(fixed, hn::Set(kI32, ~kFractionMask)));
  return hn::BitCast(kF32, fixed) - whole;
}

// Writes kLanes pixels.
template <class Sample, int kChannels, int kTaps, class Reader>
HWY_INLINE void Weigh(const Reader& reader, const Located& at, float max, std::byte* to) {
#if PLUMBLINE_HAS_BLOCKS
  if constexpr (sizeof(Sample) == 1 && kTaps == 2) return WeighBytes<kChannels>(reader, at, to);
#endif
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

}  // namespace plumbline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
