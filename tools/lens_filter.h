#pragma once

#include <map>
#include <mutex>
#include <utility>

#include "plumbline/datasets/picture.h"
#include "plumbline/tools/warp_options.h"

namespace plumbline {

// Applies the warp that the options ask for to footage, planning it once for each frame size.
class LensFilter : public PictureFilter {
 public:
  explicit LensFilter(const LensOptions& options)
      : options_(options), profile_(LoadProfile(options.profile)) {}

  ImageSize OutputSize(ImageSize input, const std::filesystem::path& file) const override;
  void Apply(const Picture& input, const Picture& output, FramePlace place) const override;

  // For the largest frames that were met; there must have been some.
  const PlannedWarp& plan() const { return plans_.rbegin()->second; }
  size_t plan_count() const { return plans_.size(); }

 private:
  const PlannedWarp& PlanFor(ImageSize input, const std::filesystem::path& file) const;

  LensOptions options_;
  Profile profile_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<int, int>, PlannedWarp> plans_;
};

}  // namespace plumbline
