#include "plumbline/calib/motion/features.h"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

namespace plumbline::motion {
namespace {

constexpr int kWindowPx = 16;
constexpr int kCoarsestLevel = 3;
constexpr int kCellPx = 28;  // Each cell gives one feature.

cv::Mat SmallGrey(const Luma& luma) {
  const Image& image = luma.pixels;
  const int depth = std::array{CV_8U, CV_16U, CV_32F}[static_cast<int>(image.type)];
  cv::Mat small(image.size.height, image.size.width, depth, image.data, image.row_bytes);
  // Exact halves are several times quicker than any other ratio.
  while (static_cast<double>(small.total()) > 2.5 * Features::kWorkingPixels &&
         std::min(small.rows, small.cols) >= 4 * kCellPx) {
    const cv::Size half = small.size() / 2;
    cv::resize(small(cv::Rect({}, half * 2)), small, half, 0, 0, cv::INTER_AREA);
  }
  if (depth == CV_8U) return small;
  cv::Mat tones = small.clone();
  if (depth == CV_32F) {  // Linear light, with highlights far above white.
    cv::patchNaNs(tones);
    cv::sqrt(cv::min(cv::max(tones, 0), 2), tones);
  }
  // Deep pictures often use a sliver of their range. A mean and a deviation change less from frame
  // to frame than the extremes do.
  cv::Scalar mean, deviation;
  cv::meanStdDev(tones, mean, deviation);
  const double gain = 40 / std::max(deviation[0], 1e-6);
  tones.convertTo(tones, CV_8U, gain, 128 - gain * mean[0]);
  return tones;
}

// The best corner of each cell, sought at half size, where there is less noise to mistake for one.
std::vector<cv::Point2f> CornersByCell(const cv::Mat& half) {
  constexpr int kCell = kCellPx / 2;
  constexpr int kMargin = kWindowPx / 4 + 1;
  constexpr double kFaintest = 1e-5;  // About that of a corner of two grey levels.
  cv::Mat strength;
  cv::cornerMinEigenVal(half, strength, 5);
  const cv::Rect inside(kMargin, kMargin, half.cols - 2 * kMargin, half.rows - 2 * kMargin);
  std::vector<cv::Point2f> corners;
  for (int y = inside.y; y < inside.br().y; y += kCell) {
    for (int x = inside.x; x < inside.br().x; x += kCell) {
      double best = 0;
      cv::Point place;
      cv::minMaxLoc(strength(cv::Rect(x, y, kCell, kCell) & inside), nullptr, &best, nullptr,
                    &place);
      if (best > kFaintest) corners.emplace_back(2 * (place + cv::Point(x, y)));
    }
  }
  return corners;
}

// Phase correlation weighs all frequencies alike, so a fence's few strong ones, which would lock a
// tracker on to the wrong bar, do not mislead it.
cv::Point2f CommonShift(const cv::Mat& from, const cv::Mat& to) {
  constexpr double kFaintestPeak = 0.05;
  cv::Mat window;
  cv::createHanningWindow(window, from.size(), CV_32F);
  double peak = 0;
  const cv::Point2d shift = cv::phaseCorrelate(cv::Mat1f(from), cv::Mat1f(to), window, &peak);
  return peak > kFaintestPeak ? shift : cv::Point2d();
}

// A tracker always ends somewhere: in noise, and across a cut, on something else.
bool LookAlike(const cv::Mat& from, cv::Point2f from_point, const cv::Mat& to,
               cv::Point2f to_point) {
  constexpr float kLeastCorrelation = 0.9F;
  constexpr int kHalf = kWindowPx / 2;
  if (!cv::Rect2f(cv::Rect(kHalf, kHalf, to.cols - kWindowPx, to.rows - kWindowPx))
           .contains(to_point)) {
    return false;
  }
  using Patch = Eigen::Matrix<float, kWindowPx * kWindowPx, 1>;
  const auto patch_at = [](const cv::Mat& image, cv::Point2f point) {
    Patch patch;
    cv::getRectSubPix(image, {kWindowPx, kWindowPx}, point,
                      cv::Mat(kWindowPx, kWindowPx, CV_32F, patch.data()), CV_32F);
    patch.array() -= patch.mean();
    return patch.normalized();
  };
  return patch_at(from, from_point).dot(patch_at(to, to_point)) > kLeastCorrelation;
}

}  // namespace

struct Features::State {
  std::vector<cv::Mat> pyramid;  // Each level, then its gradients.
  std::vector<cv::Point2f> corners;
  Eigen::Array2d step_px;
  Eigen::Array2d origin_px;

  Pixel InFrame(cv::Point2f point) const {
    return origin_px + step_px * Eigen::Array2d(point.x, point.y);
  }
};

Features::Features(const Luma& luma) : state_(std::make_unique<State>()) {
  const cv::Mat small = SmallGrey(luma);
  cv::buildOpticalFlowPyramid(small, state_->pyramid, {kWindowPx, kWindowPx}, kCoarsestLevel, true,
                              cv::BORDER_REFLECT_101, cv::BORDER_CONSTANT,
                              /*tryReuseInputImage=*/false);
  if (state_->pyramid.size() > 2) state_->corners = CornersByCell(state_->pyramid[2]);
  const int shrink = luma.pixels.size.width / small.cols;
  const Eigen::Array2d grid_step(luma.grid.step_x, luma.grid.step_y);
  state_->step_px = shrink * grid_step;
  state_->origin_px =
      Eigen::Array2d(luma.grid.origin_x_px, luma.grid.origin_y_px) + (shrink - 1) / 2.0 * grid_step;
}

Features::~Features() = default;

std::vector<Match> Features::MatchIn(const Features& next) const {
  const State& from = *state_;
  const State& to = *next.state_;
  if (from.corners.empty() || from.pyramid[0].size() != to.pyramid[0].size()) return {};
  std::vector<cv::Point2f> ends = from.corners;
  if (constexpr size_t kQuarterSize = 4; from.pyramid.size() > kQuarterSize) {
    const cv::Point2f shift = 4 * CommonShift(from.pyramid[kQuarterSize], to.pyramid[kQuarterSize]);
    for (cv::Point2f& end : ends) end += shift;
  }
  std::vector<uint8_t> found;
  cv::calcOpticalFlowPyrLK(from.pyramid, to.pyramid, from.corners, ends, found, cv::noArray(),
                           {kWindowPx, kWindowPx}, kCoarsestLevel,
                           {cv::TermCriteria::COUNT + cv::TermCriteria::EPS, 12, 0.01},
                           cv::OPTFLOW_USE_INITIAL_FLOW);
  std::vector<Match> matches;
  for (size_t i = 0; i < ends.size(); ++i) {
    if (found[i] != 0 && LookAlike(from.pyramid[0], from.corners[i], to.pyramid[0], ends[i])) {
      matches.push_back({from.InFrame(from.corners[i]), to.InFrame(ends[i])});
    }
  }
  return matches;
}

}  // namespace plumbline::motion
