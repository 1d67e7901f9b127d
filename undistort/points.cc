#include "plumbline/undistort/points.h"

#include <algorithm>
#include <limits>

#include <tbb/parallel_for.h>

#include "plumbline/camera/error.h"

namespace plumbline {
namespace {

constexpr size_t kPointBatch = 64;

void CheckLengths(size_t from, size_t to, size_t statuses) {
  if (to != from || (statuses != from && statuses != 0)) {
    throw Error("points, their results and their statuses must be equally many");
  }
}

}  // namespace

PointMap::PointMap(const Profile& profile, const IdealCamera& ideal, Direction direction)
    : lens_(profile.lens),
      ideal_(ideal.pinhole),
      direction_(direction),
      destination_size_(direction == Direction::kUndistort ? ideal.size : profile.image_size) {}

void PointMap::MapBatch(std::span<const Pixel> from, Pixel* to, PointStatus* statuses) const {
  using enum PointStatus;
  std::array<Ray, kPointBatch> rays;
  if (direction_ == Direction::kUndistort) lens_.Unproject(from, {rays.data(), from.size()});
  for (size_t i = 0; i < from.size(); ++i) {
    std::optional<Pixel> result;
    PointStatus status = kBeyondLens;
    if (!from[i].allFinite()) {
      status = kNotFinite;
    } else if (direction_ == Direction::kDistort) {
      const Eigen::Vector2d point = ideal_.NormalisedFromPixel(from[i]);
      result = lens_.Project({point.x(), point.y(), 1});
    } else if (const Ray& ray = rays[i]; ray.z() > 0) {
      result = ideal_.PixelFromNormalised(ray.x() / ray.z(), ray.y() / ray.z());
    } else if (ray.z() <= 0) {
      status = kBehindCamera;
    }
    if (result) status = IsInFrame(*result, destination_size_) ? kOk : kOutsideFrame;
    to[i] = result.value_or(Pixel::Constant(std::numeric_limits<double>::quiet_NaN()));
    statuses[i] = status;
  }
}

void PointMap::Apply(std::span<const Pixel> from, std::span<Pixel> to,
                     std::span<PointStatus> statuses) const {
  CheckLengths(from.size(), to.size(), statuses.size());
  std::array<PointStatus, kPointBatch> unwanted;
  for (size_t first = 0; first < from.size(); first += kPointBatch) {
    MapBatch(from.subspan(first, std::min(kPointBatch, from.size() - first)), &to[first],
             statuses.empty() ? unwanted.data() : &statuses[first]);
  }
}

void PointMap::ApplyInParallel(std::span<const Pixel> from, std::span<Pixel> to,
                               std::span<PointStatus> statuses) const {
  CheckLengths(from.size(), to.size(), statuses.size());
  tbb::parallel_for(tbb::blocked_range<size_t>(0, from.size(), 1024), [&](const auto& range) {
    const auto part = [&](auto all) {
      return all.empty() ? all : all.subspan(range.begin(), range.size());
    };
    Apply(part(from), part(to), part(statuses));
  });
}

}  // namespace plumbline
