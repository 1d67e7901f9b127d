#pragma once

// A decoded frame's pixels, as the rest of Plumbline sees pixels. Private to datasets/.

#include <memory>

#include "plumbline/camera/image.h"
#include "plumbline/datasets/libav.h"

namespace plumbline {

// A copy in another pixel format, with the same timing and tags.
AvFrame ConvertFrame(const AVFrame& frame, AVPixelFormat format);

// Shares the frame's memory where luma is a plane of its own.
Image LumaOf(const std::shared_ptr<AVFrame>& frame);

inline bool IsInterlaced(const AVFrame& frame) {
  return frame.interlaced_frame != 0 && frame.height >= 4;
}

// Rows `parity`, `parity` + 2 and so on.
ImageView FieldOf(ImageView view, int parity);

}  // namespace plumbline
