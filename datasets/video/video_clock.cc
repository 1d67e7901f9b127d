#include "plumbline/datasets/video/video_clock.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace plumbline {
namespace {

// A bare stream may state a frame rate, but that is an encoder's setting, not a record.
bool RecordsTiming(const AVInputFormat& format) {
  constexpr auto kBareStreams = std::to_array<std::string_view>(
      {"av1",        "avs2",      "avs3",   "cavsvideo", "dirac",      "dnxhd", "h261",
       "h263",       "h264",      "hevc",   "image2",    "image2pipe", "m4v",   "mjpeg",
       "mjpeg_2000", "mpegvideo", "mpjpeg", "obu",       "rawvideo",   "vc1",   "vvc"});
  const std::string_view name = format.name;
  return (format.flags & AVFMT_NOTIMESTAMPS) == 0 && !name.ends_with("_pipe") &&
         std::ranges::find(kBareStreams, name) == kBareStreams.end();
}

}  // namespace

VideoClock::VideoClock(AVFormatContext& container, AVStream& stream)
    : has_timing_(RecordsTiming(*container.iformat) &&
                  AvTag(container.metadata, "comment") != kInventedTimingComment),
      frame_rate_(av_guess_frame_rate(&container, &stream, nullptr)) {
  if (frame_rate_.num <= 0 || frame_rate_.den <= 0) frame_rate_ = {25, 1};
  usual_duration_ = std::max<int64_t>(1, av_rescale_q(1, av_inv_q(frame_rate_), stream.time_base));
}

void VideoClock::Stamp(AVFrame& frame) {
  if (!has_timing_ || frame.pkt_duration <= 0) frame.pkt_duration = usual_duration_;
  frame.pts = has_timing_ ? frame.best_effort_timestamp : AV_NOPTS_VALUE;
  if (frame.pts == AV_NOPTS_VALUE) {
    frame.pts = last_pts_ ? *last_pts_ + last_duration_ : 0;
  } else if (last_pts_) {
    // Where joined recordings start their clocks again, time carries on.
    if (frame.pts + pts_offset_ < *last_pts_) pts_offset_ = *last_pts_ + last_duration_ - frame.pts;
    frame.pts = std::max(frame.pts + pts_offset_, *last_pts_ + 1);
  }
  last_pts_ = frame.pts;
  last_duration_ = frame.pkt_duration;
}

}  // namespace plumbline
