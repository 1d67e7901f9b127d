#include "plumbline/datasets/video/other_streams.h"

#include <array>
#include <span>

#include <fmt/core.h>

#include "plumbline/datasets/video/tags.h"

namespace plumbline {
namespace {

// Timecode and chapter tracks are written afresh from their tags.
bool IsRebuilt(const AVStream& stream, const AVFormatContext& file) {
  const AVCodecParameters& coded = *stream.codecpar;
  return coded.codec_tag == MKTAG('t', 'm', 'c', 'd') ||
         (coded.codec_type == AVMEDIA_TYPE_DATA && coded.codec_tag == MKTAG('t', 'e', 'x', 't') &&
          file.nb_chapters > 0);
}

// Such as "data track 3 (mebx)".
std::string TrackName(const AVStream& stream) {
  const AVCodecParameters& coded = *stream.codecpar;
  const char* const kind = av_get_media_type_string(coded.codec_type);
  std::array<char, AV_FOURCC_MAX_STRING_SIZE> tag{};
  const bool unnamed = coded.codec_id == AV_CODEC_ID_NONE || coded.codec_id == AV_CODEC_ID_BIN_DATA;
  return fmt::format("{} track {} ({})", kind != nullptr ? kind : "unknown", stream.index,
                     unnamed ? av_fourcc_make_string(tag.data(), coded.codec_tag)
                             : avcodec_get_name(coded.codec_id));
}

}  // namespace

OtherStreams::OtherStreams(const VideoReader& source, int64_t origin_pts, Muxer& muxer,
                           Notes& notes)
    : muxer_(muxer) {
  const Container& container = muxer.container();
  const AVFormatContext& file = source.container();
  for (const AVStream* stream : std::span(file.streams, file.nb_streams)) {
    if (stream == &source.stream() || IsRebuilt(*stream, file)) continue;
    const AVMediaType kind = stream->codecpar->codec_type;
    Route route{stream->time_base,
                -av_rescale_q(origin_pts, source.stream().time_base, stream->time_base)};
    AVStream* output = nullptr;
    if (muxer.CanHold(*stream)) {
      output = &muxer.AddStream(*stream->codecpar, stream->time_base);
      if (kind == AVMEDIA_TYPE_VIDEO) notes.Add(TrackName(*stream) + " is copied as it is");
    } else if (kind == AVMEDIA_TYPE_AUDIO && container.audio_encoder != nullptr) {
      route.audio = AudioEncoder::Open(*stream, container.audio_encoder, muxer.file());
    }
    if (route.audio) {
      output = &muxer.AddStream(route.audio->encoder());
      notes.Add(fmt::format("{} is re-encoded as {}, since {} cannot hold it", TrackName(*stream),
                            avcodec_get_name(output->codecpar->codec_id), container.label()));
    }
    if (output == nullptr) {
      notes.Add(fmt::format("{} is left out, since it cannot be written to {}", TrackName(*stream),
                            container.label()));
      continue;
    }
    CopyStreamTags(*stream, *output);
    route.output = output;
    routes_.emplace(stream->index, std::move(route));
  }
}

void OtherStreams::Write(AVPacket& packet) {
  const auto found = routes_.find(packet.stream_index);
  if (found == routes_.end()) return;
  Route& route = found->second;
  if (packet.dts != AV_NOPTS_VALUE) {
    // Where joined recordings start their clocks again, time carries on.
    if (packet.dts + route.offset < route.last_dts)
      route.offset = route.last_dts + packet.duration - packet.dts;
    route.last_dts = packet.dts += route.offset;
  }
  if (packet.pts != AV_NOPTS_VALUE) packet.pts += route.offset;
  if (route.audio) return Reencode(route, &packet);
  muxer_.Write(packet, route.time_base, *route.output);
}

void OtherStreams::Finish() {
  for (auto& [index, route] : routes_) {
    if (route.audio) Reencode(route, nullptr);
  }
}

void OtherStreams::Reencode(Route& route, const AVPacket* packet) {
  route.audio->Add(packet, [&](AVPacket& encoded) {
    muxer_.Write(encoded, route.audio->encoder().time_base, *route.output);
  });
}

}  // namespace plumbline
