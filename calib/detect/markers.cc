#include "plumbline/calib/detect/markers.h"

#include <algorithm>
#include <span>

#include <Eigen/Geometry>
#include <opencv2/aruco/dictionary.hpp>

namespace plumbline::detect {
namespace {

struct MarkerFamily {
  std::string_view name;
  cv::Ptr<cv::aruco::Dictionary> dictionary;
};

// The smaller dictionaries of each size are the first markers of the largest.
const std::vector<MarkerFamily>& MarkerFamilies() {
  using cv::aruco::getPredefinedDictionary;
  static const std::vector<MarkerFamily> families = {
      {"DICT_4X4", getPredefinedDictionary(cv::aruco::DICT_4X4_1000)},
      {"DICT_5X5", getPredefinedDictionary(cv::aruco::DICT_5X5_1000)},
      {"DICT_6X6", getPredefinedDictionary(cv::aruco::DICT_6X6_1000)},
      {"DICT_7X7", getPredefinedDictionary(cv::aruco::DICT_7X7_1000)},
      {"DICT_ARUCO_ORIGINAL", getPredefinedDictionary(cv::aruco::DICT_ARUCO_ORIGINAL)},
      {"DICT_APRILTAG_16h5", getPredefinedDictionary(cv::aruco::DICT_APRILTAG_16h5)},
      {"DICT_APRILTAG_25h9", getPredefinedDictionary(cv::aruco::DICT_APRILTAG_25h9)},
      {"DICT_APRILTAG_36h11", getPredefinedDictionary(cv::aruco::DICT_APRILTAG_36h11)}};
  return families;
}

// Samples a white square through the homography of its corners; (0, 0) to (1, 1) spans it.
class WhiteSquare {
 public:
  WhiteSquare(const Pyramid& pyramid, Label label, const std::array<Vec2, 4>& corners)
      : pyramid_(&pyramid), label_(label) {
    // Heckbert 1989, section 2.2.3.
    const auto& [a, b, c, d] = corners;
    const Vec2 excess = a - b + c - d;
    const float g = Cross(excess, d - c) / Cross(b - c, d - c);
    const float h = Cross(b - c, excess) / Cross(b - c, d - c);
    homography_ << b - a + g * b, d - a + h * d, a, g, h, 1;
    level_ = pyramid.LevelFor(0.03F * std::min((b - a).norm(), (d - a).norm()));
  }

  Label label() const { return label_; }
  float At(float x, float y) const {
    return pyramid_->At(level_, (homography_ * Eigen::Vector3f(x, y, 1)).hnormalized());
  }
  // The mean along a square ring, `inset` inside the edge. Outside it lie the black neighbours.
  float Ring(float inset) const {
    float sum = 0;
    for (const float t : {0.4F, 0.6F}) {
      sum += At(t, inset) + At(t, 1 - inset) + At(inset, t) + At(1 - inset, t);
    }
    return sum / 8;
  }

 private:
  const Pyramid* pyramid_;
  Label label_;
  Eigen::Matrix3f homography_;
  int level_ = 0;
};

// The width of the white band around the markers, in squares, if there are markers.
std::optional<float> MarkerInset(std::span<const WhiteSquare> squares) {
  constexpr float kRingStep = 0.02F;
  Eigen::Array<float, 18, 1> rings = Eigen::Array<float, 18, 1>::Zero();
  float black = 0;
  for (size_t i = 0; i < squares.size(); i += 1 + squares.size() / 4) {
    black += squares[i].Ring(-0.25F);
    for (int ring = 0; ring < rings.size(); ++ring)
      rings[ring] += squares[i].Ring(ring * kRingStep);
  }
  float white = rings[0];
  for (int ring = 1; ring < rings.size(); ++ring) {
    white = std::max(white, rings[ring]);
    const float halfway = (white + black) / 2;
    if (rings[ring] < halfway && rings[ring - 1] >= halfway && ring > 2) {
      return (ring - (halfway - rings[ring]) / (rings[ring - 1] - rings[ring])) * kRingStep;
    }
  }
  return std::nullopt;
}

cv::Mat ReadBits(const WhiteSquare& square, float inset, int bits) {
  const float cell = (1 - 2 * inset) / static_cast<float>(bits + 2);
  cv::Mat_<float> values(bits, bits);
  for (int row = 0; row < bits; ++row) {
    for (int column = 0; column < bits; ++column) {
      values(row, column) = square.At(inset + (column + 1.5F) * cell, inset + (row + 1.5F) * cell);
    }
  }
  const float threshold = (square.Ring(inset / 2) + square.Ring(inset + cell / 2)) / 2;
  return (values > threshold) / 255;
}

// Keeps the markers that agree on which way is up.
Markers Identify(const MarkerFamily& family, bool mirrored, std::span<const WhiteSquare> squares,
                 float inset) {
  std::array<Markers, 4> by_turns;
  for (const WhiteSquare& square : squares) {
    const cv::Mat bits = ReadBits(square, inset, family.dictionary->markerSize);
    int id = 0;
    int turns = 0;
    if (family.dictionary->identify(mirrored ? cv::Mat(bits.t()) : bits, id, turns, 0.5)) {
      Markers& markers = by_turns[turns];
      markers.turns = turns;
      markers.found.push_back({square.label(), id});
    }
  }
  Markers best = std::ranges::max(by_turns, {}, [](const Markers& m) { return m.found.size(); });
  best.dictionary = family.name;
  best.mirrored = mirrored;
  return best;
}

}  // namespace

std::optional<Markers> ReadMarkers(const Pyramid& pyramid, const Grid& grid) {
  std::vector<WhiteSquare> squares;
  for (const auto& [label, position] : grid.corners) {
    const auto corners = label.even() ? std::nullopt : grid.Square(label);
    if (corners) squares.emplace_back(pyramid, label, *corners);
  }
  const auto inset = MarkerInset(squares);
  if (!inset) return std::nullopt;

  // A dozen squares are enough to tell the dictionary, and bound the cost of trying them all.
  std::vector<WhiteSquare> sample;
  for (size_t i = 0; i < squares.size(); i += 1 + squares.size() / 12) sample.push_back(squares[i]);
  const MarkerFamily* likeliest = nullptr;
  Markers best;
  for (const bool mirrored : {false, true}) {
    for (const MarkerFamily& family : MarkerFamilies()) {
      if (4 * best.found.size() >= 3 * sample.size()) break;
      Markers markers = Identify(family, mirrored, sample, *inset);
      if (markers.found.size() <= best.found.size()) continue;
      best = std::move(markers);
      likeliest = &family;
    }
  }
  // Unreadable markers still narrow the refinement.
  if (likeliest != nullptr) best = Identify(*likeliest, best.mirrored, squares, *inset);
  best.inset = *inset;
  return best;
}

}  // namespace plumbline::detect
