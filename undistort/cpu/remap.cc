#include "plumbline/undistort/cpu/remap.h"

#include "plumbline/undistort/filter.h"
#include "plumbline/undistort/parallel.h"

// The kernels keep vectors in arrays, which rules out the targets whose vectors have no fixed size.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plumbline/undistort/cpu/remap.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// clang-format off: each builds on those before it.
#include "plumbline/undistort/cpu/samples-inl.h"
#include "plumbline/undistort/cpu/filters-inl.h"
#include "plumbline/undistort/cpu/general-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace plumbline::HWY_NAMESPACE {

// A patch along one row of its tile: cubics in u.
class PatchRow {
 public:
  HWY_INLINE PatchRow(const Tile& tile, int row) : v_((2 * row + 1.0F) / tile.area.height - 1) {
    const auto& patch = tile.patch;
    for (int i = 0; i < 8; ++i) {
      c_[i] = patch[0][i] + v_ * (patch[1][i] + v_ * (patch[2][i] + v_ * patch[3][i]));
    }
  }
  HWY_INLINE Floats X(Floats u) const { return Horner(u, c_[0], c_[1], c_[2], c_[3]); }
  HWY_INLINE Floats Y(Floats u) const { return Horner(u, c_[4], c_[5], c_[6], c_[7]); }
  HWY_INLINE Floats Between(const std::array<float, 4>& corners, Floats u) const {
    const float left = corners[0] + (corners[2] - corners[0]) * (v_ + 1) / 2;
    const float right = corners[1] + (corners[3] - corners[1]) * (v_ + 1) / 2;
    return Horner(u, (left + right) / 2, (right - left) / 2);
  }

 private:
  float v_;
  std::array<float, 8> c_;
};

using VectorKernel = void(const TileJob&, const Positions&, std::byte*);

void WarpRowsGenerally(const TileJob& tile_job, int first_row, int end_row, VectorKernel* kernel) {
  const Tile& tile = tile_job.tile;
  const ImageView& output = tile_job.job.output;
  const std::ptrdiff_t pixel_bytes = output.pixel_bytes();
  for (int row = first_row; row < end_row; ++row) {
    const PatchRow patch(tile, row);
    for (int column = 0; column < tile.area.width; column += kLanes) {
      Positions at;
      if (tile.kind == Tile::Kind::kPatch) {
        const Floats u = Horner(hn::Iota(kF32, column + 0.5F), -1, 2.0F / tile.area.width);
        at = {patch.X(u), patch.Y(u), patch.Between(tile.shrink_x, u),
              patch.Between(tile.shrink_y, u)};
      } else if (tile.kind == Tile::Kind::kTable) {
        const Tile::Table& table = tile.table.front();
        const int i = row * Tile::kTableSide + column;
        at = {hn::LoadU(kF32, &table.x[i]), hn::LoadU(kF32, &table.y[i]),
              hn::LoadU(kF32, &table.shrink_x[i]), hn::LoadU(kF32, &table.shrink_y[i])};
      } else {
        at = {Splat(-1e9F), Splat(0), Splat(0), Splat(0)};
      }
      std::byte* to =
          output.Row<std::byte>(tile.area.y + row) + (tile.area.x + column) * pixel_bytes;
      if (const int left = tile.area.width - column; left >= kLanes) {
        kernel(tile_job, at, to);
      } else {
        HWY_ALIGN std::array<std::byte, size_t{16} * kLanes> whole;
        kernel(tile_job, at, whole.data());
        std::memcpy(to, whole.data(), left * pixel_bytes);
      }
    }
  }
}

template <class Sample, int kChannels>
void WarpBandOf(const RemapJob& job, const Mesh& mesh, int band) {
  for (const Tile& tile : mesh.bands()[band]) {
    WarpRowsGenerally(TileJob(job, mesh.visible(), tile), 0, tile.area.height,
                      GeneralKernel<Sample, kChannels>::Warp);
  }
}

template <class Sample>
constexpr std::array kByChannels = {WarpBandOf<Sample, 1>, WarpBandOf<Sample, 2>,
                                    WarpBandOf<Sample, 3>, WarpBandOf<Sample, 4>};

void WarpBand(const RemapJob& job, const Mesh& mesh, int band) {
  constexpr std::array kByType = {kByChannels<uint8_t>, kByChannels<uint16_t>, kByChannels<float>};
  kByType[static_cast<int>(job.source.type)][job.source.channels - 1](job, mesh, band);
}

const char* TargetName() { return hwy::TargetName(HWY_TARGET); }

}  // namespace plumbline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plumbline {

HWY_EXPORT(WarpBand);
HWY_EXPORT(TargetName);

void Remap(const RemapJob& job, const Mesh& mesh, bool multithreaded) {
  ForEachIndex(static_cast<int>(mesh.bands().size()), multithreaded,
               [&](int band) { HWY_DYNAMIC_DISPATCH(WarpBand)(job, mesh, band); });
}

const char* RemapInstructionSet() { return HWY_DYNAMIC_DISPATCH(TargetName)(); }

}  // namespace plumbline
#endif
