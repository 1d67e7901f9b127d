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

  static constexpr bool Suits(const TileJob& /*tile_job*/) { return true; }

  HWY_INLINE explicit LaneReader(const TileJob& tile_job)
      : row_bytes_(tile_job.job.source.row_bytes) {
    const Rect& footprint = tile_job.tile.footprint;
    for (int i = 0; i < std::ssize(rows_); ++i) {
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
  std::array<const std::byte*, kTaps + 2> rows_;  // With a window's spare rows.
  std::ptrdiff_t row_bytes_;
};

#if PLUMBLINE_HAS_BLOCKS
constexpr int FirstByteOfLane(int i) { return i / 4 * 4; }

// A warp is smooth, so kSharers neighbouring pixels mostly find all their taps in one window,
// kWidth pixels wide and kSpareRows taller than the filter, and can share its loads.
template <class Sample, int kChannels, int kTaps, int kSharers, int kWidth, int kSpareRows>
class WindowFinder {
 public:
  static constexpr int kPixelBytes = kChannels * sizeof(Sample);

  static bool Suits(const TileJob& tile_job) {
    const ConstImageView& source = tile_job.job.source;
    const Tile& tile = tile_job.tile;
    const float rows_per_column = std::abs(tile.patch[0][5]) * 2 / tile.area.width;
    return std::abs(source.row_bytes) < (1 << 15) && source.size.width >= kWidth &&
           rows_per_column * (kSharers - 1) < kSpareRows;
  }

  HWY_INLINE explicit WindowFinder(const TileJob& tile_job) : lanes_(tile_job) {
    const ConstImageView& source = tile_job.job.source;
    const Rect& footprint = tile_job.tile.footprint;
    steps_ = Halves(kPixelBytes, static_cast<int>(source.row_bytes));
    last_ = Halves(std::min(source.size.width - footprint.x, 1024) - kWidth,
                   std::min(source.size.height - footprint.y, 1024) - kTaps - kSpareRows);
  }

  HWY_INLINE void Locate(Ints x, Ints y, Located& at) {
    constexpr int kZero = (kBiasedZero & 0xFFFF) + kTaps / 2 - 1;
    const Shorts place = hn::OddEven(AsShorts(hn::ShiftLeft<16 - kFractionBits>(y)),
                                     AsShorts(hn::ShiftRight<kFractionBits>(x))) -
                         Halves(kZero, kZero);
    const Shorts first = hn::Min(Corner(place), last_);
    farthest_ = hn::Max(farthest_, hn::BitCast(kU16, place - first));
    at.within = AsInts(place - first);
    hn::Store(MultiplyPairs(AsInts(first), AsInts(steps_)), kI32, at.offsets.data());
  }
  // Whether every lane so far has its taps in its window.
  HWY_INLINE bool ReachedAll() const {
    return hn::AllFalse(kU16, farthest_ > hn::BitCast(kU16, Halves(kWidth - kTaps, kSpareRows)));
  }

  HWY_INLINE const std::byte* Row(int tap) const { return lanes_.Row(tap); }

 private:
  static HWY_INLINE Shorts Corner(Shorts place) {
    if constexpr (kSharers == 16) {  // Nearly always at one end, and ReachedAll sees when not.
      const auto lane = [&](int i) PLUMBLINE_INLINE {
        return AsShorts(
            hn::TableLookupLanes(AsInts(place), hn::IndicesFromVec(kI32, hn::Set(kI32, i))));
      };
      return hn::Min(lane(0), lane(kSharers - 1));
    } else {
      Shorts least = hn::Min(place, AsShorts(hn::Shuffle2301(AsInts(place))));
      least = hn::Min(least, AsShorts(hn::Shuffle1032(AsInts(least))));
      if constexpr (kSharers == 8) least = hn::Min(least, hn::SwapAdjacentBlocks(least));
      return least;
    }
  }

  LaneReader<Sample, kChannels, kTaps> lanes_;
  Shorts steps_;
  Shorts last_;  // The window that ends at the picture's last column and row.
  hn::Vec<decltype(kU16)> farthest_ = hn::Zero(kU16);
};

// Four pixels of one or two bytes share 16 bytes; half a vector of four-byte pixels shares a whole
// vector.
template <class Sample, int kChannels, int kTaps, int kPixelBytes = kChannels * sizeof(Sample),
          int kSharers = kPixelBytes == 4 ? kLanes / 2 : 4>
class WindowReader : public WindowFinder<Sample, kChannels, kTaps, kSharers,
                                         kPixelBytes == 4 ? kLanes : 16 / kPixelBytes, 1> {
 public:
  using Taps = Run<Sample, kChannels, kTaps>;
  HWY_INLINE explicit WindowReader(const TileJob& tile_job)
      : WindowReader::WindowFinder(tile_job) {}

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
  HWY_INLINE Taps ReadRow(const Located& at, int row) const {
    const auto window = [&](size_t i)
                            PLUMBLINE_INLINE { return this->Row(row) + at.offsets[kSharers * i]; };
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
};
#endif

#if HWY_TARGET <= HWY_AVX3_DL
// With VBMI, one instruction picks any bytes of two vectors. Those hold four rows of a window that
// a whole vector of one-byte pixels shares.
template <int kTaps>
class WideWindowReader : public WindowFinder<uint8_t, 1, kTaps, kLanes, 32, 2> {
 public:
  HWY_INLINE explicit WideWindowReader(const TileJob& tile_job)
      : WideWindowReader::WindowFinder(tile_job) {}

  template <class Use>
  HWY_INLINE void Read(const Located& at, const Use& use) const {
    const auto two_rows = [&](int row) PLUMBLINE_INLINE {
      const auto load = [&](int i) PLUMBLINE_INLINE {
        return hn::LoadU(hn::FixedTag<uint8_t, kRowBytes>(),
                         reinterpret_cast<const uint8_t*>(this->Row(i) + at.offsets[0]));
      };
      return hn::BitCast(kI32, hn::Combine(kU8, load(row + 1), load(row)));
    };
    const Ints first =
        ShuffleBytes<FirstByteOfLane>(MultiplyPairs(at.within, AsInts(Halves(1, kRowBytes))));
    Ints upper = two_rows(0);
    Unroll<kTaps / 2>([&](auto pair) PLUMBLINE_INLINE {
      const Ints lower = two_rows(2 * pair + 2);
      use(std::integral_constant<int, 2 * pair>(), Taps<0>{upper, lower, first});
      use(std::integral_constant<int, 2 * pair + 1>(), Taps<1>{upper, lower, first});
      upper = lower;
    });
  }

 private:
  static constexpr int kRowBytes = 32;

  template <int kRow>
  struct Taps {
    // As Run::Pair. Highway 1.0 has no name for the instruction.
    template <int kTap, int kChannel>
    HWY_INLINE Ints Pair() const {
      constexpr int kByte = kRow * kRowBytes + kTap;
      constexpr uint64_t kEvenBytes = 0x5555'5555'5555'5555;
      const Ints indices = first + AsInts(Halves(kByte, kByte + 1));
      return {_mm512_maskz_permutex2var_epi8(kEvenBytes, upper.raw, indices.raw, lower.raw)};
    }
    Ints upper, lower, first;
  };
};
#endif

}  // namespace plumbline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
