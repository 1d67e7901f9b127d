#pragma once

#include <filesystem>

#include "plumbline/datasets/picture.h"
#include "plumbline/datasets/video/libav.h"

namespace plumbline {

// The frame through the filter, in its own YUV or RGB planes and field by field, with its timing
// and tags. A packed format comes back as the planar one that holds the same samples.
AvFrame FilterFrame(const AVFrame& frame, const std::filesystem::path& source,
                    const PictureFilter& filter, FramePlace place);

}  // namespace plumbline
