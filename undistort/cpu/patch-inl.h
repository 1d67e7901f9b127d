// Evaluates a tile's patch, a vector of columns at a time.

HWY_BEFORE_NAMESPACE();
namespace plumbline::HWY_NAMESPACE {

// A patch along one row of its tile: cubics in u.
class PatchRow {
 public:
  // `bias` is added to both coordinates.
  HWY_INLINE void Set(const Tile& tile, int row, float bias = 0) {
    v_ = (2 * row + 1.0F) / tile.area.height - 1;
    const hn::CappedTag<float, 8> d;
    const auto v = hn::Set(d, v_);
    alignas(32) static constexpr std::array<float, 8> kIsConstant = {1, 0, 0, 0, 1, 0, 0, 0};
    for (size_t i = 0; i < 8; i += hn::Lanes(d)) {
      auto sum = hn::LoadU(d, &tile.patch[3][i]);
      for (int j = 2; j >= 0; --j) sum = hn::MulAdd(sum, v, hn::LoadU(d, &tile.patch[j][i]));
      hn::Store(hn::MulAdd(hn::Load(d, &kIsConstant[i]), hn::Set(d, bias), sum), d, &c_[i]);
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
  alignas(32) std::array<float, 8> c_;
  float v_;
};

// The vectors that cover a row of a tile. The last is moved left to end with the tile, if it can.
struct PatchColumns {
  static constexpr int kMaxCount = Tile::kMaxWidth / kLanes;

  HWY_INLINE explicit PatchColumns(int width) : count((width + kLanes - 1) / kLanes) {
    for (int i = 0; i < count; ++i) {
      first[i] = std::max(0, std::min(i * kLanes, width - kLanes));
      u[i] = Horner(hn::Iota(kF32, 0.5F) + Splat(first[i]), -1, 2.0F / width);
    }
  }
  std::array<Floats, kMaxCount> u;
  std::array<int, kMaxCount> first;
  int count;
};

}  // namespace plumbline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
