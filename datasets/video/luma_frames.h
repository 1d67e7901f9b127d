#pragma once

#include <memory>
#include <vector>

#include "plumbline/camera/frame_source.h"
#include "plumbline/datasets/video/reader.h"

namespace plumbline {

// `frame` with the brightness of `decoded`: once, or for each of its fields in their order in time.
std::vector<Frame> LumaFrames(Frame frame, const VideoReader& video,
                              const std::shared_ptr<AVFrame>& decoded, double period_s);

}  // namespace plumbline
