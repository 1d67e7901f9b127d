#include "plumbline/datasets/live_feed.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include <fmt/core.h>

#include "plumbline/datasets/video/camera.h"
#include "plumbline/datasets/video/frame.h"
#include "plumbline/datasets/video/luma_frames.h"
#include "plumbline/datasets/video/recorder.h"

namespace plumbline {
namespace {

VideoReader OpenLive(const std::filesystem::path& input, const CameraMode& mode) {
  if (IsCamera(input)) return {input, OpenCamera(input, mode)};
  return VideoReader(input);
}

// A camera's frames lie in its driver's few buffers, which go when it is closed.
AvFrame OwnCopy(const AVFrame& frame) {
  AvFrame copy = AllocateFrame(frame, {frame.width, frame.height}, FormatOf(frame));
  av_frame_copy(copy.get(), &frame);
  return copy;
}

}  // namespace

class LiveFeed::State {
 public:
  State(const std::filesystem::path& input, const CameraMode& mode,
        const std::filesystem::path& recording)
      : is_camera_(IsCamera(input)), mode_(mode), reader_(OpenLive(input, mode)) {
    if (!recording.empty()) recorder_.emplace(recording, reader_);
  }

  std::optional<LiveFrame> Next() {
    const std::shared_ptr<AVFrame> decoded = is_camera_ ? NextOfCamera() : reader_.Next();
    if (!decoded) return std::nullopt;
    if (count_ == 0) origin_pts_ = decoded->pts;
    decoded->pts -= origin_pts_;
    const double time_s = decoded->pts * av_q2d(reader_.stream().time_base);
    if (!is_camera_) WaitUntilDue(time_s);
    if (recorder_) recorder_->Write(*decoded);

    Frame frame{.index = count_++, .clip = 0, .source = reader_.file().string()};
    if (reader_.has_timing()) frame.time_s = time_s;
    return LiveFrame{{reader_, decoded, {frame.index, frame.time_s}},
                     LumaFrames(frame, reader_, decoded, 1 / av_q2d(reader_.frame_rate()))};
  }

  bool FinishRecording() { return recorder_ && recorder_->Finish(); }

 private:
  using Clock = std::chrono::steady_clock;

  // A frame that was damaged on the cable is passed over.
  AvFrame NextOfCamera() {
    constexpr int kMostFailuresInARow = 30;
    const Clock::time_point deadline = Clock::now() + VideoReader::kCameraPatience;
    for (int failures = 0; failures < kMostFailuresInARow && Clock::now() < deadline; ++failures) {
      AvFrame frame;
      try {
        frame = reader_.Next();
      } catch (const Error&) {
        continue;
      }
      if (!frame) break;
      CheckSize({frame->width, frame->height});
      return OwnCopy(*frame);
    }
    throw Error(reader_.file(), fmt::format("the camera {}; check that it is plugged in",
                                            count_ > 0 ? "has stopped" : "sends no pictures"));
  }

  // Drivers quietly give the nearest size that they have.
  void CheckSize(ImageSize size) const {
    if (!mode_.size || size == *mode_.size) return;
    throw Error(reader_.file(),
                fmt::format("the camera gives {}x{} when asked for {}x{}; ask for a size that it "
                            "has, or another format",
                            size.width, size.height, mode_.size->width, mode_.size->height));
  }

  // A slow reader is not made to catch up, and a gap in the file is not sat out.
  void WaitUntilDue(double time_s) {
    const std::chrono::duration<double> step(std::min(time_s - last_time_s_, 1.0));
    due_ = std::max(due_ + std::chrono::duration_cast<Clock::duration>(step),
                    Clock::now() - std::chrono::milliseconds(100));
    last_time_s_ = time_s;
    std::this_thread::sleep_until(due_);
  }

  bool is_camera_;
  CameraMode mode_;
  VideoReader reader_;
  std::optional<Recorder> recorder_;
  int count_ = 0;
  int64_t origin_pts_ = 0;
  double last_time_s_ = 0;
  Clock::time_point due_ = Clock::now();
};

LiveFeed::LiveFeed(const std::filesystem::path& input, const CameraMode& mode,
                   const std::filesystem::path& recording)
    : state_(std::make_unique<State>(input, mode, recording)) {}
LiveFeed::~LiveFeed() = default;

std::optional<LiveFrame> LiveFeed::Next() { return state_->Next(); }
bool LiveFeed::FinishRecording() { return state_->FinishRecording(); }

}  // namespace plumbline
