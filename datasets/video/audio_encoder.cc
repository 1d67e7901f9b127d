#include "plumbline/datasets/video/audio_encoder.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "plumbline/camera/error.h"
#include "plumbline/datasets/video/encoder.h"

namespace plumbline {
namespace {

constexpr int64_t kBitsPerSecondPerChannel = 128'000;
constexpr double kShortestGapS = 0.04;  // Less is a clock's jitter.

int SampleRateFor(const AVCodec& codec, int source_hz) {
  for (const int* rate = codec.supported_samplerates; rate != nullptr && *rate != 0; ++rate) {
    if (*rate == source_hz) return source_hz;
  }
  return 48'000;  // Every codec and container takes it.
}

void NameChannels(AVChannelLayout& layout) {
  if (layout.order == AV_CHANNEL_ORDER_UNSPEC)
    av_channel_layout_default(&layout, layout.nb_channels);
}

AvFrame NewAudioFrame(const AVCodecContext& encoder, int samples) {
  AvFrame frame = NewFrame();
  frame->format = encoder.sample_fmt;
  frame->sample_rate = encoder.sample_rate;
  frame->nb_samples = samples;
  av_channel_layout_copy(&frame->ch_layout, &encoder.ch_layout);
  if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
  return frame;
}

}  // namespace

std::unique_ptr<AudioEncoder> AudioEncoder::Open(const AVStream& stream, const char* encoder_name,
                                                 const std::filesystem::path& file) {
  const AVCodec* source_codec = avcodec_find_decoder(stream.codecpar->codec_id);
  const AVCodec* codec = avcodec_find_encoder_by_name(encoder_name);
  if (source_codec == nullptr || codec == nullptr) return nullptr;
  auto audio = std::make_unique<AudioEncoder>();
  audio->file_ = file;
  audio->resampler_.reset(Allocated(swr_alloc()));
  audio->decoder_.reset(Allocated(avcodec_alloc_context3(source_codec)));
  audio->encoder_.reset(Allocated(avcodec_alloc_context3(codec)));
  AVCodecContext& decoder = *audio->decoder_;
  AVCodecContext& encoder = *audio->encoder_;
  decoder.pkt_timebase = stream.time_base;
  if (avcodec_parameters_to_context(&decoder, stream.codecpar) < 0 ||
      avcodec_open2(&decoder, source_codec, nullptr) < 0) {
    return nullptr;
  }
  av_channel_layout_default(&encoder.ch_layout, decoder.ch_layout.nb_channels);
  encoder.sample_rate = SampleRateFor(*codec, decoder.sample_rate);
  encoder.sample_fmt = codec->sample_fmts[0];
  encoder.time_base = {1, encoder.sample_rate};
  encoder.bit_rate = kBitsPerSecondPerChannel * encoder.ch_layout.nb_channels;
  encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  if (avcodec_open2(&encoder, codec, nullptr) < 0) return nullptr;
  return audio;
}

void AudioEncoder::Add(const AVPacket* packet, const Sink& write) {
  const AvFrame frame = NewFrame();
  int status = avcodec_send_packet(decoder_.get(), packet);
  while (status >= 0 && (status = avcodec_receive_frame(decoder_.get(), frame.get())) >= 0) {
    FillGapBefore(*frame, write);
    Resample(*frame);
    EncodeWaitingSamples(false, write);
  }
  // A captured stream may begin in mid-packet.
  if (status != AVERROR(EAGAIN) && status != AVERROR_EOF && next_pts_ != AV_NOPTS_VALUE) {
    throw Error(file_, fmt::format("the input's audio is damaged ({}); .mkv would copy it as it is",
                                   AvCause(status)));
  }
  if (packet != nullptr) return;
  if (next_pts_ != AV_NOPTS_VALUE) EncodeWaitingSamples(true, write);
  Encode(*encoder_, nullptr, file_, write);
}

// Samples have no times of their own, so without this the sound after a dropout would come early.
void AudioEncoder::FillGapBefore(const AVFrame& frame, const Sink& write) {
  if (next_pts_ == AV_NOPTS_VALUE || frame.pts == AV_NOPTS_VALUE) return;
  const AVRational sample_time = {1, frame.sample_rate};
  int64_t missing = av_rescale_q(frame.pts, decoder_->pkt_timebase, sample_time) -
                    av_rescale_q(next_pts_, encoder_->time_base, sample_time) -
                    swr_get_delay(resampler_.get(), frame.sample_rate);
  if (missing < kShortestGapS * frame.sample_rate) return;
  for (; missing > 0; missing -= frame.sample_rate) {
    const auto samples = static_cast<int>(std::min<int64_t>(missing, frame.sample_rate));
    if (swr_inject_silence(resampler_.get(), samples) < 0) throw std::bad_alloc();
    EncodeWaitingSamples(false, write);
  }
}

void AudioEncoder::Resample(AVFrame& frame) {
  NameChannels(frame.ch_layout);
  int status = 0;
  if (next_pts_ == AV_NOPTS_VALUE) {
    next_pts_ = frame.pts == AV_NOPTS_VALUE
                    ? 0
                    : av_rescale_q(frame.pts, decoder_->pkt_timebase, encoder_->time_base);
    status = swr_config_frame(resampler_.get(), NewAudioFrame(*encoder_, 1).get(), &frame);
    if (status == 0) status = swr_init(resampler_.get());
  }
  // With nowhere to put them, the resampler keeps the samples for later.
  if (status >= 0) status = swr_convert_frame(resampler_.get(), nullptr, &frame);
  if (status < 0) {
    throw Error(file_,
                fmt::format("the audio cannot be re-encoded ({}); .mkv would copy it as it is",
                            AvCause(status)));
  }
}

void AudioEncoder::EncodeWaitingSamples(bool all, const Sink& write) {
  const int frame_size = encoder_->frame_size > 0 ? encoder_->frame_size : 1024;
  // The margin is for the resampler's filter, which looks ahead.
  while (all ||
         swr_get_delay(resampler_.get(), encoder_->sample_rate) >= 2 * int64_t{frame_size} + 256) {
    const AvFrame frame = NewAudioFrame(*encoder_, frame_size);
    // No input array would flush the resampler; an empty one only draws on what it holds.
    std::array<const uint8_t*, 64> nothing{};
    frame->nb_samples = swr_convert(resampler_.get(), frame->extended_data, frame_size,
                                    all ? nullptr : nothing.data(), 0);
    if (frame->nb_samples <= 0) return;
    frame->pts = next_pts_;
    next_pts_ += frame->nb_samples;
    Encode(*encoder_, frame.get(), file_, write);
  }
}

}  // namespace plumbline
