#pragma once

#include <filesystem>
#include <functional>

extern "C" {
#include <libswresample/swresample.h>
}

#include "plumbline/datasets/video/libav.h"

namespace plumbline {

// Re-encodes an audio stream that the output's container cannot hold as it is.
class AudioEncoder {
 public:
  using Sink = std::function<void(AVPacket&)>;  // Takes packets in the encoder's time base.

  // Null if the stream cannot be decoded, or its channels cannot be encoded.
  static std::unique_ptr<AudioEncoder> Open(const AVStream& stream, const char* encoder_name,
                                            const std::filesystem::path& file);

  // Null ends the stream.
  void Add(const AVPacket* packet, const Sink& write);
  const AVCodecContext& encoder() const { return *encoder_; }

 private:
  void FillGapBefore(const AVFrame& frame, const Sink& write);
  void Resample(AVFrame& frame);
  void EncodeWaitingSamples(bool all, const Sink& write);

  std::filesystem::path file_;
  AvCodec decoder_;
  AvCodec encoder_;
  AvOwner<SwrContext, swr_free> resampler_;
  int64_t next_pts_ = AV_NOPTS_VALUE;
};

}  // namespace plumbline
