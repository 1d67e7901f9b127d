#pragma once

// Which codec and pixel format a video is written in.

#include <filesystem>
#include <optional>

#include "plumbline/datasets/conversion.h"
#include "plumbline/datasets/notes.h"
#include "plumbline/datasets/video/container.h"
#include "plumbline/datasets/video/libav.h"

namespace plumbline {

struct Encoding {
  const Container* container;
  EncodingOptions options;  // With the codec settled.
  const AVCodec* encoder;
  AVPixelFormat format;
  bool full_range;
  std::optional<AVColorSpace> matrix;  // Where readers take one for granted.
};

// The quickest codec that keeps what `frame` holds, or the source's own if that is one for
// mastering. Throws Error if the options cannot be met; `file` must have a container.
Encoding ChooseEncoding(const std::filesystem::path& file, const EncodingOptions& options,
                        const AVFrame& frame, AVCodecID source_codec, Notes& notes);

}  // namespace plumbline
