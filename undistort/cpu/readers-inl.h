// The direct kernel's first pass, which finds each pixel's taps, and its ways to read them.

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

HWY_INLINE Floats Fraction(Ints fixed) {
  const Floats whole = hn::BitCast(kF32, hn::And(fixed, hn::Set(kI32, ~kFractionMask)));
  return hn::BitCast(kF32, fixed) - whole;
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
      : row_bytes_(tile_job.job.source.row_bytes) {
    const Rect& footprint = tile_job.tile.footprint;
    for (int i = 0; i <= kTaps; ++i) {
      rows_[i] = Opaque(tile_job.job.source.Row<std::byte>(footprint.y + i) +
                        std::ptrdiff_t{footprint.x} * kPixelBytes);
    }
  }

  HWY_INLINE void Locate(Ints x, Ints y, Located& at) const {
    const Ints zero = hn::Set(kI32, kBiasedZero + kTaps / 2 - 1);
    const Ints column = hn::ShiftRight<kFractionBits>(x) - zero;
    const Ints row = hn::ShiftRight<kFractionBits>(y) - zero;
    hn::Store(row * hn::Set(kI32, static_cast<int32_t>(row_bytes_)) + Times<kPixelBytes>(column),
              kI32, at.offsets.data());
  }
  static constexpr bool ReachedAll() { return true; }

  HWY_INLINE const std::byte* Row(int tap) const { return rows_[tap]; }

  // Calls use(tap, run) for each row of taps.
  template <class Use>
  HWY_INLINE void Read(const Located& at, const Use& use) const {
    Unroll<kTaps>([&](auto tap) PLUMBLINE_INLINE {
      // Read afresh for each row: there are too few registers to keep them in.
      const volatile int32_t* offsets = at.offsets.data();
      use(tap, Taps::Gather([&](int lane) PLUMBLINE_INLINE { return rows_[tap] + offsets[lane]; }));
    });
  }

 private:
  std::array<const std::byte*, kTaps + 1> rows_;
  std::ptrdiff_t row_bytes_;
};

#if PLUMBLINE_HAS_BLOCKS
// A warp is smooth, so neighbouring pixels mostly find all their taps in a narrow window one row
// taller than the filter, and can share its loads. Four pixels of one or two bytes share 16 bytes;
// half a vector of four-byte pixels shares a whole vector.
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
    if constexpr (kSharers == 8) first = hn::Min(first, hn::SwapAdjacentBlocks(first));
    farthest_ = hn::Max(farthest_, place - first);
    at.within = AsInts(place - first);
    hn::Store(MultiplyPairs(AsInts(first), AsInts(steps_)), kI32, at.offsets.data());
  }
  // Whether every lane so far has its taps in its window.
  HWY_INLINE bool ReachedAll() const {
    return hn::AllFalse(kI16, farthest_ > Halves(kWindowPixels - kTaps, 1));
  }

  HWY_INLINE const std::byte* Row(int tap) const { return lanes_.Row(tap); }

  template <class Use>
  HWY_INLINE void Read(const Located& at, const Use& use) const {
    const auto is_lower = at.within > hn::Set(kI32, 0xFFFF);
    Taps upper = ReadRow(at, 0);
    Unroll<kTaps>([&](auto tap) PLUMBLINE_INLINE {
      const Taps lower = ReadRow(at, tap + 1);
      Unroll<Taps::kWords>([&](auto word) PLUMBLINE_INLINE {
        upper.words[word] = hn::IfThenElse(is_lower, lower.words[word], upper.words[word]);
      });
      use(tap, upper);
      upper = lower;
    });
  }

 private:
  static constexpr int kSharers = kPixelBytes == 4 ? kLanes / 2 : 4;
  static constexpr int kWindowPixels = kPixelBytes == 4 ? kLanes : 16 / kPixelBytes;
  static constexpr int FirstByteOfLane(int i) { return i / 4 * 4; }

  HWY_INLINE Taps ReadRow(const Located& at, int row) const {
    const auto window = [&](size_t i)
                            PLUMBLINE_INLINE { return Row(row) + at.offsets[kSharers * i]; };
    Taps run;
    Unroll<Taps::kWords>([&](auto word) PLUMBLINE_INLINE {
      if constexpr (kPixelBytes == 4) {
        const Ints column = hn::And(at.within, hn::Set(kI32, 0xFFFF)) + hn::Set(kI32, word);
        const auto pick = [&](int half) PLUMBLINE_INLINE {
          const auto pixels = hn::LoadU(kU8, reinterpret_cast<const uint8_t*>(window(half)));
          return hn::TableLookupLanes(hn::BitCast(kI32, pixels), hn::IndicesFromVec(kI32, column));
        };
        run.words[word] = hn::ConcatUpperLower(kI32, pick(1), pick(0));
      } else {
        const Ints first_byte = ShuffleBytes<FirstByteOfLane>(Times<kPixelBytes>(at.within));
        run.words[word] = hn::TableLookupBytes(
            Assemble<16>(window), first_byte + hn::Set(kI32, 0x03020100 + 0x04040404 * word));
      }
    });
    return run;
  }

  LaneReader<Sample, kChannels, kTaps> lanes_;
  Shorts steps_;
  Shorts last_;  // The window that ends at the picture's last column and row.
  Shorts farthest_ = hn::Zero(kI16);
};
#endif

}  // namespace plumbline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
