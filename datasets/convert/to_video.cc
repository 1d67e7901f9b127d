#include <cmath>

#include <fmt/core.h>

#include "plumbline/camera/names.h"
#include "plumbline/datasets/convert/job.h"
#include "plumbline/datasets/convert/pipeline.h"
#include "plumbline/datasets/stills/still.h"
#include "plumbline/datasets/video/filter_frame.h"
#include "plumbline/datasets/video/frame.h"
#include "plumbline/datasets/video/writer.h"

namespace plumbline {
namespace {

constexpr AVRational kRateOfUntimedImages = {25, 1};

// 29.97 and its kin stand for 30000/1001.
AVRational ExactRate(double fps) {
  const double whole = std::round(fps * 1.001);
  if (fps != whole && std::abs(fps - whole / 1.001) < 2e-4 * fps && fps < 1e3)
    return {static_cast<int>(whole) * 1000, 1001};
  return av_d2q(fps, 1'000'000);
}

FrameTiming GivenTiming(const FrameClock& clock) {
  if (!clock.fps()) return {{1, 1'000'000}, av_d2q(1 / clock.step_s(), 10'000)};
  const AVRational rate = ExactRate(*clock.fps());
  return {av_inv_q(rate), rate};
}

// Times a frame by the user's clock, `time_s` after the first one.
void Retime(const FrameClock& clock, double time_s, int64_t& last_pts, AVFrame& frame) {
  const double ticks_per_s = clock.fps().value_or(1e6);
  frame.pts = last_pts = std::max<int64_t>(std::llround(time_s * ticks_per_s), last_pts + 1);
  frame.pkt_duration = std::llround(clock.step_s() * ticks_per_s);
}

void NoteInventedRate(Job& job, AVRational rate) {
  job.notes.Add(fmt::format(
      "the input has no timing, so the video runs at {:g} frames a second; --fps sets that",
      av_q2d(rate)));
}

// Where a video's frames come from. `filter` runs on many threads, and the others in order.
struct FrameSupply {
  std::function<std::optional<SlicedFrame>()> read;
  std::function<void(SlicedFrame&)> filter;
  std::function<void(SlicedFrame&)> set_time;
};

// The first frame settles the encoding, and may complete `heritage`, before the others start.
void WriteVideo(Job& job, const std::filesystem::path& file, const FrameSupply& supply,
                const VideoHeritage& heritage, const std::function<void()>& check_complete) {
  SlicedFrame first = *supply.read();
  supply.filter(first);
  const AVCodecID source_codec = heritage.video != nullptr
                                     ? heritage.video->reader().stream().codecpar->codec_id
                                     : AV_CODEC_ID_NONE;
  const Encoding encoding =
      ChooseEncoding(file, job.conversion.encoding, *first.frame, source_codec, job.notes);
  const auto convert = [&](SlicedFrame& sliced) {
    sliced.frame = ConvertFrame(*sliced.frame, encoding.format, encoding.full_range);
  };
  convert(first);
  VideoWriter writer(file, encoding, *first.frame, heritage, job.notes);
  const auto write = [&](SlicedFrame& sliced) {
    supply.set_time(sliced);
    writer.Write(*sliced.frame, sliced.other_packets);
    job.CountFrame();
  };
  write(first);
  first = {};
  RunPipeline<SlicedFrame>(
      supply.read,
      [&](SlicedFrame& sliced) {
        supply.filter(sliced);
        convert(sliced);
      },
      write);
  check_complete();
  writer.Finish();
  job.encodings.Add(
      fmt::format("{} {}", NameOf(encoding.options.codec), av_get_pix_fmt_name(encoding.format)));
}

}  // namespace

void StillsToVideo(Job& job, std::span<const StillRoute> routes) {
  const FrameClock& clock = job.clock;
  VideoHeritage heritage{{av_inv_q(kRateOfUntimedImages), kRateOfUntimedImages}};
  if (clock.is_set()) {
    heritage.timing = GivenTiming(clock);
  } else {
    NoteInventedRate(job, kRateOfUntimedImages);
  }
  const FramePlace start = routes.front().place;
  auto next = routes.begin();
  int64_t last_pts = -1;
  const FrameSupply supply{
      .read = [&]() -> std::optional<SlicedFrame> {
        if (next == routes.end()) return std::nullopt;
        return SlicedFrame{.place = next++->place};
      },
      .filter =
          [&](SlicedFrame& sliced) {
            const std::filesystem::path& source = routes[sliced.place.index - start.index].source;
            const Still still = FilterStill(ReadStill(source, JpegLayout::kRgb), source, nullptr,
                                            job.filter, sliced.place, job.notes);
            if (sliced.place.index == start.index) heritage.orientation = still.orientation;
            if (still.picture.planes.front().pixels.type == SampleType::kFloat) {
              job.notes.Add(
                  "float pixels are clipped to 0..1 for video, with no change of colour space");
            }
            if (!still.icc_profile.empty())
              job.notes.Add("the video does not carry the images' ICC profile");
            sliced.frame = FrameOf(still);
          },
      .set_time =
          [&](SlicedFrame& sliced) {
            if (clock.is_set())
              return Retime(clock, *sliced.place.time_s - *start.time_s, last_pts, *sliced.frame);
            sliced.frame->pts = ++last_pts;
            sliced.frame->pkt_duration = 1;
          }};
  WriteVideo(job, routes.front().target, supply, heritage, [] {});
}

void VideoToVideo(Job& job, const VideoRoute& route) {
  const FrameClock& clock = job.clock;
  const FrameRange range = job.conversion.frames;
  VideoSlice video(route.source, range);
  const VideoReader& reader = video.reader();
  VideoHeritage heritage{{reader.stream().time_base, reader.frame_rate()}, &video};
  // Only the whole of a video, on its own clock, keeps a start that is not 0.
  const bool any_times = FindContainer(route.target)->Has(Container::kAnyTimes);
  if (range.first > 0 || clock.is_set() || !any_times) heritage.origin_pts = video.start_pts();
  if (clock.is_set()) {
    heritage.timing = GivenTiming(clock);
    if (reader.container().nb_streams > 1)
      job.notes.Add("only the video is retimed; other tracks keep their own pace");
  } else if (!reader.has_timing()) {
    NoteInventedRate(job, reader.frame_rate());
  }
  job.progress.start(video.ExpectedFrames());
  const auto time_s = [&](int index) { return clock.TimeS(index, index, reader.file()); };
  int frames_read = 0;
  int64_t last_pts = -1;
  const FrameSupply supply{.read = [&] { return video.Next(); },
                           .filter =
                               [&](SlicedFrame& sliced) {
                                 if (clock.is_set())
                                   sliced.place.time_s = time_s(sliced.place.index);
                                 sliced.frame = FilterFrame(*sliced.frame, reader.file(),
                                                            job.filter, sliced.place);
                               },
                           .set_time =
                               [&](SlicedFrame& sliced) {
                                 frames_read = sliced.place.index + 1;
                                 if (clock.is_set())
                                   return Retime(clock, *sliced.place.time_s - time_s(range.first),
                                                 last_pts, *sliced.frame);
                                 sliced.frame->pts -= heritage.origin_pts;
                               }};
  WriteVideo(job, route.target, supply, heritage, [&] {
    if (range.Holds(frames_read)) clock.CheckFrameCount(frames_read);
  });
}

}  // namespace plumbline
