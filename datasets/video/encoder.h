#pragma once

#include <filesystem>
#include <functional>

#include "plumbline/datasets/video/encoding.h"

namespace plumbline {

struct FrameTiming {
  AVRational time_base;
  AVRational frame_rate;  // The usual one, where it varies.
};

// An open encoder for frames like `first`, which is in the encoding's format. `file` is only a name
// for errors.
AvCodec OpenVideoEncoder(const Encoding& encoding, const AVFrame& first, FrameTiming timing,
                         int source_profile, const std::filesystem::path& file);

// Gives a video or audio encoder a frame, or null at the end, and passes on what comes out.
void Encode(AVCodecContext& encoder, const AVFrame* frame, const std::filesystem::path& file,
            const std::function<void(AVPacket&)>& write);

}  // namespace plumbline
