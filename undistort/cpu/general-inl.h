// The kernel for any filter, stretch, edge or alpha.

#include <cmath>

#include "plumbline/undistort/cpu/remap.h"

HWY_BEFORE_NAMESPACE();
namespace plumbline::HWY_NAMESPACE {

using Mask = hn::Mask<decltype(kF32)>;

// A job as some rows of one tile see it: positions count from the corner of the tile's footprint.
struct TileJob {
  static constexpr int kMaxRows = 16;

  TileJob(const RemapJob& whole, const VisibleBox& visible, const Tile& part, int first, int end)
      : job(whole),
        tile(part),
        first_row(first),
        end_row(end),
        left(static_cast<float>(visible.low.x() - tile.footprint.x)),
        top(static_cast<float>(visible.low.y() - tile.footprint.y)),
        right(static_cast<float>(visible.high.x() - tile.footprint.x)),
        bottom(static_cast<float>(visible.high.y() - tile.footprint.y)) {}

  HWY_INLINE Mask IsVisible(Floats x, Floats y) const {
    return hn::And(hn::And(x >= Splat(left), x <= Splat(right)),
                   hn::And(y >= Splat(top), y <= Splat(bottom)));
  }

  HWY_INLINE std::byte* OutputRow(int row) const {
    return job.output.Row<std::byte>(tile.area.y + row) +
           std::ptrdiff_t{tile.area.x} * job.output.pixel_bytes();
  }

  const RemapJob& job;
  const Tile& tile;
  int first_row, end_row;
  float left, top, right, bottom;
};

struct Positions {
  Floats x, y;
  Floats shrink_x, shrink_y;
};

// The taps along one axis. Every lane has as many, moved where need be to lie inside the picture.
struct AxisTaps {
  static constexpr int kMaxCount = 2 * FilterRadius(Interpolation::kLanczos) * static_cast<int>(kMaxStretch);

  // `count` is a multiple of `group`, even where that overhangs a tiny picture.
  HWY_NOINLINE void Place(Interpolation interpolation, const Floats& unclamped,
                          const Floats& shrink, int origin, int size, int group) {
    const Floats position = hn::Clamp(unclamped, Splat(-origin), Splat(size - 1 - origin));
    const int radius = FilterRadius(interpolation);
    Floats reach = Splat(radius);
    Floats inverse_stretch = Splat(1);
    count = 2 * radius;
    if (interpolation != Interpolation::kLinear &&
        !hn::AllFalse(kF32, shrink > Splat(kStretchOnset))) {
      const Floats eased = hn::MulAdd(shrink - Splat(kStretchOnset), Splat(kStretchRamp), Splat(1));
      const Floats stretch = hn::Clamp(hn::Min(shrink, eased), Splat(1), Splat(kMaxStretch));
      reach *= stretch;
      inverse_stretch = Splat(1) / stretch;
      count = static_cast<int>(hn::GetLane(hn::Ceil(hn::MaxOfLanes(kF32, reach + reach))));
    }
    count = (std::min(count, size) + group - 1) & -group;
    const Floats start =
        hn::Max(hn::Min(hn::Floor(position - reach) + Splat(1), Splat(size - count - origin)),
                Splat(-origin));
    hn::Store(Rounded(start) + hn::Set(kI32, origin), kI32, first.data());

    const Floats first_offset = (start - position) * inverse_stretch;
    const auto weigh = [&](auto filter) PLUMBLINE_INLINE {
      Floats sum = hn::Zero(kF32);
      for (int tap = 0, end = std::min(count, size); tap < end; ++tap) {
        weights[tap] = filter(hn::Abs(hn::MulAdd(Splat(tap), inverse_stretch, first_offset)));
        sum += weights[tap];
      }
      total = sum;
    };
    if (interpolation == Interpolation::kLinear) weigh(LinearWeight());
    if (interpolation == Interpolation::kCubic) weigh(CubicWeight());
    if (interpolation == Interpolation::kLanczos) weigh(LanczosWeight());
    for (int tap = size; tap < count; ++tap) weights[tap] = hn::Zero(kF32);
  }

  HWY_ALIGN std::array<int32_t, kLanes> first;
  int count;
  Floats total;
  std::array<Floats, kMaxCount> weights;
};

template <class Sample, int kChannels>
struct GeneralKernel {
  static constexpr int kGroup = 4;
  static constexpr std::ptrdiff_t kPixelBytes = kChannels * sizeof(Sample);
  using Colour = std::array<Floats, kChannels>;
  using Taps = Run<Sample, kChannels, kGroup>;

  // Writes kLanes pixels.
  static HWY_NOINLINE void Warp(const TileJob& tile_job, const Positions& at, std::byte* to) {
    const RemapJob& job = tile_job.job;
    const Mask visible = tile_job.IsVisible(at.x, at.y);
    Colour colour;
    colour.fill(hn::Zero(kF32));
    if (!hn::AllFalse(kF32, visible)) {
      const Rect& origin = tile_job.tile.footprint;
      AxisTaps columns;
      AxisTaps rows;
      columns.Place(job.interpolation, hn::IfThenElseZero(visible, at.x),
                    hn::IfThenElseZero(visible, at.shrink_x), origin.x, job.source.size.width,
                    kGroup);
      rows.Place(job.interpolation, hn::IfThenElseZero(visible, at.y),
                 hn::IfThenElseZero(visible, at.shrink_y), origin.y, job.source.size.height, 1);
      if constexpr (kChannels > 1) {
        colour = job.format.straight_alpha ? Filter<true>(job.source, columns, rows)
                                           : Filter<false>(job.source, columns, rows);
      } else {
        colour = Filter<false>(job.source, columns, rows);
      }
    }
    Unroll<kChannels>([&](auto c) PLUMBLINE_INLINE {
      colour[c] = hn::IfThenElse(visible, colour[c], Splat(job.format.empty[c]));
    });
    StoreColour<Sample>(colour, MaxSample<Sample>(job.format), to);
  }

 private:
  // Whether whole-word reads could leave the picture's memory, or take padding for a pixel.
  static HWY_INLINE bool MayOverrun(ConstImageView source, const AxisTaps& columns,
                                    const AxisTaps& rows) {
    if (columns.count > source.size.width) return true;
    if constexpr (Taps::kBytesRead == Taps::kBytes) return false;
    const Ints spare =
        hn::Set(kI32, source.size.width - columns.count) - hn::Load(kI32, columns.first.data());
    const int last_in_memory = source.row_bytes > 0 ? source.size.height - rows.count : 0;
    return !hn::AllFalse(
        kI32, hn::And(spare < hn::Set(kI32, 2),
                      hn::Load(kI32, rows.first.data()) == hn::Set(kI32, last_in_memory)));
  }

  template <bool kStraightAlpha>
  static HWY_INLINE Colour Filter(ConstImageView source, const AxisTaps& columns,
                                  const AxisTaps& rows) {
    std::array<const std::byte*, kLanes> corners;
    for (int lane = 0; lane < kLanes; ++lane) {
      corners[lane] = source.Row<std::byte>(rows.first[lane]) + columns.first[lane] * kPixelBytes;
    }
    const bool may_overrun = MayOverrun(source, columns, rows);
    std::array<std::array<std::byte, Taps::kBytesRead>, kLanes> copies;
    std::array<const std::byte*, kLanes> copy_addresses;

    Colour sum;
    sum.fill(hn::Zero(kF32));
    for (int column = 0; column < columns.count; column += kGroup) {
      const RowFilter<Sample, kGroup> filter(&columns.weights[column]);
      for (int row = 0; row < rows.count; ++row) {
        // Read afresh for each row: there are too few registers to keep them in.
        const std::byte* const volatile* addresses = corners.data();
        std::ptrdiff_t offset = row * source.row_bytes + column * kPixelBytes;
        if (HWY_UNLIKELY(may_overrun)) {
          for (int lane = 0; lane < kLanes; ++lane) {
            const int pixels = std::min(kGroup, source.size.width - columns.first[lane] - column);
            copies[lane] = {};
            std::memcpy(copies[lane].data(), corners[lane] + offset, pixels * kPixelBytes);
            copy_addresses[lane] = copies[lane].data();
          }
          addresses = copy_addresses.data();
          offset = 0;
        }
        const Taps run =
            Taps::Gather([&](int lane) PLUMBLINE_INLINE { return addresses[lane] + offset; });
        if constexpr (kStraightAlpha) {
          AddByAlpha(run, &columns.weights[column], rows.weights[row], sum);
        } else {
          Unroll<kChannels>([&](auto c) PLUMBLINE_INLINE {
            sum[c] = hn::MulAdd(filter.template Sum<c>(run), rows.weights[row], sum[c]);
          });
        }
      }
    }
    constexpr float kGain = kStraightAlpha ? 1 : RowFilter<Sample, kGroup>::kGain;
    const Floats scale = Splat(1 / kGain) / (columns.total * rows.total);
    const Floats colour_scale =
        kStraightAlpha ? hn::IfThenElseZero(sum.back() > Splat(1e-6F), Splat(1) / sum.back())
                       : scale;
    Unroll<kChannels>(
        [&](auto c) PLUMBLINE_INLINE { sum[c] *= c == kChannels - 1 ? scale : colour_scale; });
    return sum;
  }

  // A colour counts as much as it is opaque, so that hidden colours do not bleed into seen ones.
  static HWY_INLINE void AddByAlpha(const Taps& run, const Floats* column_weights,
                                    Floats row_weight, Colour& sum) {
    Unroll<kGroup>([&](auto tap) PLUMBLINE_INLINE {
      constexpr int kTap = tap;
      const Floats weight =
          column_weights[kTap] * row_weight * run.template At<kTap, kChannels - 1>();
      sum.back() += weight;
      Unroll<kChannels - 1>([&](auto c) PLUMBLINE_INLINE {
        sum[c] = hn::MulAdd(run.template At<kTap, c>(), weight, sum[c]);
      });
    });
  }
};

}  // namespace plumbline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
