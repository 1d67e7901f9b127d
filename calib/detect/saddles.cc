#include "plumbline/calib/detect/saddles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>

namespace plumbline::detect {
namespace {

constexpr int kRingRadius = 3;
constexpr size_t kMaxPeaks = 3000;

struct Peak {
  int strength;
  int x;
  int y;
};

// After ChESS (Bennett and Lasenby 2014), on a ring of eight: opposite samples of a saddle agree,
// and those at right angles differ. None lies on an axis, where an upright board's
// edges would hide every corner at once. In 16-bit lanes, at 8 units to a grey level.
template <class Sample>
void RespondAlongRow(const Image& image, int y, int16_t* __restrict response) {
  std::array<const Sample*, 7> rows{};
  for (int i = 0; i < 7; ++i) rows[i] = image.Row<Sample>(y + i - kRingRadius);
  const auto gap = [](int16_t a, int16_t b) {
    return static_cast<int16_t>(std::max(a, b) - std::min(a, b));
  };
  const int end = image.size.width - kRingRadius;
  for (int x = kRingRadius; x < end; ++x) {
    const auto at = [&](int right, int down) {
      const Sample value = rows[kRingRadius + down][x + right];
      return static_cast<int16_t>(sizeof(Sample) == 1 ? value << 3 : value >> 5);
    };
    const int16_t east = at(3, 1) + at(-3, -1);
    const int16_t south = at(-1, 3) + at(1, -3);
    const int16_t south_east = at(1, 3) + at(-1, -3);
    const int16_t south_west = at(-3, 1) + at(3, -1);
    const int16_t lopsided = gap(at(3, 1), at(-3, -1)) + gap(at(-1, 3), at(1, -3)) +
                             gap(at(1, 3), at(-1, -3)) + gap(at(-3, 1), at(3, -1));
    const int16_t ring = east + south + south_east + south_west;
    // A thin line is symmetric too, but its centre is unlike the ring's mean.
    const int16_t unlike = lopsided + (gap(ring, static_cast<int16_t>(8 * at(0, 0))) >> 1);
    response[x] = gap(east, south) + gap(south_east, south_west) - (unlike >> 1);
  }
}

void KeepStrongest(std::vector<Peak>& peaks) {
  const auto kept = static_cast<std::ptrdiff_t>(std::min(peaks.size(), kMaxPeaks));
  std::ranges::partial_sort(peaks, peaks.begin() + kept, std::greater(), &Peak::strength);
  peaks.resize(kept);
}

std::vector<Peak> FindPeaks(const Image& image) {
  constexpr int kBlock = 16;
  const int width = image.size.width;
  std::array<std::vector<int16_t>, 3> rows;
  rows.fill(std::vector<int16_t>(width + kBlock + 1));
  std::vector<Peak> peaks;
  int threshold = 12;
  for (int y = kRingRadius; y < image.size.height - kRingRadius; ++y) {
    std::ranges::rotate(rows, rows.begin() + 1);
    auto& [above, middle, below] = rows;
    (image.type == SampleType::kUint8 ? RespondAlongRow<uint8_t>
                                      : RespondAlongRow<uint16_t>)(image, y, below.data());
    for (int block = 1; block < width; block += kBlock) {
      int16_t highest = 0;
      for (int i = 0; i < kBlock; ++i) highest = std::max(highest, middle[block + i]);
      for (int x = block; highest > threshold && x < block + kBlock; ++x) {
        const int16_t value = middle[x];
        if (value > threshold &&
            value > std::max({above[x - 1], above[x], above[x + 1], middle[x - 1]}) &&
            value >= std::max({below[x - 1], below[x], below[x + 1], middle[x + 1]})) {
          peaks.push_back({value, x, y - 1});
        }
      }
    }
    if (peaks.size() > 2 * kMaxPeaks) {
      KeepStrongest(peaks);
      threshold = peaks.back().strength;
    }
  }
  KeepStrongest(peaks);
  return peaks;
}

// Finds the edges where the symmetric part of a ring crosses its mean.
std::optional<Saddle> Examine(const Pyramid& pyramid, int level, const Vec2& position) {
  constexpr int kSpokes = 8;
  constexpr float kSpokeRad = std::numbers::pi_v<float> / kSpokes;
  const auto direction = [](float spoke) {
    return Vec2(std::cos(spoke * kSpokeRad), std::sin(spoke * kSpokeRad));
  };
  static const auto spokes = [&] {
    std::array<Vec2, kSpokes> units;
    for (int i = 0; i < kSpokes; ++i) units[i] = direction(static_cast<float>(i));
    return units;
  }();
  // Five samples along each diameter.
  Eigen::Array<float, 5, kSpokes> samples = Eigen::Array<float, 5, kSpokes>::Zero();
  for (int i = 0; i < kSpokes; ++i) {
    const Vec2 spoke = spokes[i] * static_cast<float>(kRingRadius << level);
    pyramid.AddLine(level, position - spoke, spoke / 2, 5, samples.col(i).data());
  }
  Eigen::Array<float, 1, kSpokes> ring = samples.row(0) + samples.row(4);
  const float contrast = (ring.maxCoeff() - ring.minCoeff()) / 2;
  ring -= ring.minCoeff() + contrast;

  // A true corner looks the same at any radius; a marker's code does not.
  const float impurity =
      ((samples.row(0) - samples.row(1)).abs() + (samples.row(4) - samples.row(3)).abs()).mean() /
      contrast;
  Saddle saddle{.position = position,
                .longest_square_px = static_cast<float>(96 << level),
                .merit = contrast / (0.1F + impurity * impurity * 4)};
  int crossings = 0;
  for (int i = 0; i < kSpokes; ++i) {
    const float next = ring[(i + 1) % kSpokes];
    if ((ring[i] < 0) == (next < 0)) continue;
    ++crossings;
    (next < 0 ? saddle.first_edge : saddle.second_edge) =
        direction(static_cast<float>(i) + ring[i] / (ring[i] - next));
  }
  if (crossings != 2) return std::nullopt;
  if (Cross(saddle.first_edge, saddle.second_edge) < 0) saddle.second_edge *= -1;
  return saddle;
}

}  // namespace

std::vector<Saddle> FindSaddles(const Pyramid& pyramid, int level) {
  std::vector<Saddle> saddles;
  for (const Peak& peak : FindPeaks(pyramid.level(level))) {
    const Vec2 position = (Vec2(peak.x, peak.y).array() + 0.5F) * (1 << level) - 0.5F;
    if (const auto saddle = Examine(pyramid, level, position)) saddles.push_back(*saddle);
  }
  std::ranges::stable_sort(saddles, std::greater(), &Saddle::merit);
  return saddles;
}

}  // namespace plumbline::detect
