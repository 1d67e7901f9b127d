// Undistorts a cv::Mat, in place of cv::initUndistortRectifyMap and cv::remap.
//   undistort_mat lens.json photo.jpg straight.png

#include <iostream>

#include <opencv2/imgcodecs.hpp>
#include <plumbline/camera/error.h>
#include <plumbline/undistort/warp.h>

namespace {

// No pixel is copied.
plumbline::ImageView ViewOf(const cv::Mat& mat) {
  using enum plumbline::SampleType;
  const int depth = mat.depth();
  if (depth != CV_8U && depth != CV_16U && depth != CV_32F) {
    throw plumbline::Error("samples must be CV_8U, CV_16U or CV_32F");
  }
  return {.data = reinterpret_cast<std::byte*>(mat.data),
          .size = {mat.cols, mat.rows},
          .channels = mat.channels(),
          .type = depth == CV_8U ? kUint8 : (depth == CV_16U ? kUint16 : kFloat),
          .row_bytes = static_cast<std::ptrdiff_t>(mat.step[0])};
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw plumbline::Error("usage: undistort_mat PROFILE INPUT OUTPUT");

  // Once for a camera. These options give what cv::undistort does.
  const plumbline::Warp warp(plumbline::ReadProfile(argv[1]),
                             {.ideal = {.framing = plumbline::Framing::kSame},
                              .interpolation = plumbline::Interpolation::kLinear});

  // For each frame. IMREAD_UNCHANGED keeps the pixels as stored, which the profile describes.
  const cv::Mat frame = cv::imread(argv[2], cv::IMREAD_UNCHANGED);
  if (frame.empty()) throw plumbline::Error(argv[2], "cannot be read");
  const cv::Mat straight(frame.size(), frame.type());
  warp.Apply(ViewOf(frame), ViewOf(straight));

  return cv::imwrite(argv[3], straight) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
