// Reads source pixels into vectors that hold one output pixel to a lane.

HWY_BEFORE_NAMESPACE();
namespace plumbline::HWY_NAMESPACE {

// For each lane, kTaps pixels that are neighbours in a source row, as 32-bit words.
template <class Sample, int kChannels, int kTaps>
struct Run {
  static constexpr int kSampleBytes = sizeof(Sample);
  static constexpr int kBytes = kTaps * kChannels * kSampleBytes;
  static constexpr int kWords =
      kBytes <= 4 ? 1 : (kBytes % 16 == 12 ? (kBytes + 4) / 4 : (kBytes + 7) / 8 * 2);
  static constexpr int kBytesRead = 4 * kWords;
  // 8-bit colour is regrouped as it is loaded: two taps get a word each, and four a word for each
  // channel.
  static constexpr bool kIsColour = PLUMBLINE_HAS_BLOCKS && kSampleBytes == 1 && kChannels > 2;
  static constexpr bool kIsRegrouped = kIsColour && kBytes != 8;

  static constexpr int ByteOf(int tap, int channel) {
    if (!kIsColour) return (tap * kChannels + channel) * kSampleBytes;
    return kTaps == 2 ? 4 * tap + channel : 4 * channel + tap;
  }
  static constexpr int Regrouped(int i) {
    for (int sample = 0; sample < kBytes; ++sample) {
      if (ByteOf(sample / kChannels, sample % kChannels) == i % kBytesRead) {
        return i / kBytesRead * kBytesRead + sample;
      }
    }
    return -1;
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
        if constexpr (kIsRegrouped) return ShuffleBytes<Regrouped>(pieces);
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
      auto bits = hn::BitCast(kU32, words[kByte / 4]);
      if constexpr (kByte % 4 != 0) bits = hn::ShiftRight<kByte % 4 * 8>(bits);
      if constexpr (kByte % 4 + kSampleBytes != 4) {
        bits = hn::And(bits, hn::Set(kU32, hwy::LimitsMax<Sample>()));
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

}  // namespace plumbline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
