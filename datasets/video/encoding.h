#pragma once

// Which codec and pixel format a video is written in.

#include <filesystem>
#include <string_view>

#include "plumbline/datasets/conversion.h"
#include "plumbline/datasets/notes.h"
#include "plumbline/datasets/video/libav.h"

namespace plumbline {

struct Container {
  // What it can hold, as FFmpeg 5.1 writes it.
  enum Feature { kAnyTimes = 1, kRotation = 2, kColourTags = 4, kTimecode = 8 };

  const char* muxer;
  std::string_view extensions;  // Each is followed by a space.
  std::string_view codecs;      // Likewise, in order of preference.
  const char* audio_encoder;    // For audio that cannot be copied.
  int features;

  bool Has(Feature feature) const { return (features & feature) != 0; }
  bool is_quicktime() const { return Has(kRotation); }
  std::string_view label() const { return extensions.substr(0, extensions.find(' ')); }
};

// Null if the extension is not that of a container that can be written.
const Container* FindContainer(const std::filesystem::path& file);

struct Encoding {
  const Container* container;
  EncodingOptions options;  // With the codec settled.
  const AVCodec* encoder;
  AVPixelFormat format;
  bool full_range;
};

// The quickest codec that keeps what `frame` holds, or the source's own if that is one for
// mastering. Throws Error if the options cannot be met; `file` must have a container.
Encoding ChooseEncoding(const std::filesystem::path& file, EncodingOptions options,
                        const AVFrame& frame, AVCodecID source_codec, Notes& notes);

}  // namespace plumbline
