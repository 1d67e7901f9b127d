#include "plumbline/exchange/st_map.h"

#include <vector>

#include <tbb/parallel_for.h>

#include "plumbline/camera/error.h"
#include "plumbline/exchange/rasteriser.h"
#include "plumbline/exchange/refit.h"
#include "plumbline/undistort/points.h"

namespace plumbline {
namespace {

// How many times larger the output's frame must be to hold all of the source's.
Eigen::Array2d FactorsToKeepSource(const Profile& profile, const IdealCamera& ideal,
                                   Direction direction) {
  if (direction == Direction::kUndistort) return OverscanFor(profile, ideal).factors;
  std::vector<Pixel> pixels = SampleFrame(ideal.size);
  PointMap(profile, ideal, direction).Apply(pixels, pixels);
  const Eigen::Array2d half(profile.image_size.width / 2.0, profile.image_size.height / 2.0);
  Eigen::Array2d factors(1, 1);
  for (const Pixel& pixel : pixels) {
    if (!pixel.hasNaN()) factors = factors.max(((pixel.array() + 0.5) / half - 1).abs());
  }
  return factors;
}

ImageSize WithMargins(ImageSize frame, const Eigen::Array2d& factors) {
  const Eigen::Array2d sides(frame.width, frame.height);
  const Eigen::Array2d grown = sides + 2 * ((factors - 1) * sides / 2 - 1e-3).ceil().max(0);
  if (!(grown.maxCoeff() <= kMaxImageSide && grown.prod() <= kMaxImagePixels)) {
    throw Error("with that overscan the ST map is too large; give --overscan a smaller percentage");
  }
  return {static_cast<int>(grown.x()), static_cast<int>(grown.y())};
}

}  // namespace

StMap MakeStMap(const Profile& profile, const IdealCamera& ideal, Direction direction,
                const StMapOverscan& overscan) {
  const bool undistorts = direction == Direction::kUndistort;
  const ImageSize frame = undistorts ? ideal.size : profile.image_size;
  const ImageSize source = undistorts ? profile.image_size : ideal.size;
  const ImageSize size = WithMargins(
      frame, overscan.keeps_source ? FactorsToKeepSource(profile, ideal, direction)
                                   : Eigen::Array2d::Constant(1 + overscan.percent / 100));
  const Pixel first((frame.width - size.width) / 2.0, (frame.height - size.height) / 2.0);
  // A warp pulls its pixels, so the points go the other way.
  const PointMap pull(profile, ideal, Opposite(direction));
  StMap map{frame, AllocateImage(size, 3, SampleType::kFloat)};
  tbb::parallel_for(0, size.height, [&](int y) {
    std::vector<Pixel> row(size.width);
    for (int x = 0; x < size.width; ++x) row[x] = first + Pixel(x, y);
    pull.Apply(row, row);
    auto* texel = map.pixels.Row<Eigen::Vector3f>(y);
    for (const Pixel& from : row) {
      const Eigen::Vector3d st((from.x() + 0.5) / source.width,
                               1 - (from.y() + 0.5) / source.height, 1);
      *texel++ = (from.hasNaN() ? Eigen::Vector3d(-1, -1, 0) : st).cast<float>();
    }
  });
  return map;
}

}  // namespace plumbline
