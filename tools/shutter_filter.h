#pragma once

// distort --rolling-shutter, for renders that come with depth or motion vectors.

#include <memory>

#include "plumbline/datasets/conversion.h"
#include "plumbline/render/conventions.h"
#include "plumbline/tools/readout_options.h"
#include "plumbline/tools/warp_options.h"

namespace plumbline {

struct ShutterFilterOptions {
  bool is_on = false;
  ReadoutOptions readout;
  std::filesystem::path depth, cameras, motion;
  std::vector<std::string> depth_channel, motion_channels;
  DepthKind depth_kind = DepthKind::kZ;
  std::optional<double> near_z, far_z;
  VectorConvention vectors;
};

void AddShutterFilterOptions(const Command& command, ShutterFilterOptions& options);

// A filter that rolls each picture and then hands it to `distort`, which must outlive it; or null
// if none is asked for. The files that it reads join the conversion's other files.
std::unique_ptr<const PictureFilter> MakeShutterFilter(const ShutterFilterOptions& options,
                                                       const LensOptions& lens,
                                                       const Profile& profile,
                                                       const PictureFilter& distort,
                                                       Conversion& conversion);

}  // namespace plumbline
