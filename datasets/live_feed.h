#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "plumbline/datasets/clip_frame.h"

namespace plumbline {

// A device such as /dev/video0, even an absent one, or "camera:" and a number or a name.
bool IsCamera(const std::filesystem::path& input);

// What to ask of a camera. The rest stays as its driver has it.
struct CameraMode {
  std::optional<ImageSize> size;
  std::optional<double> fps;
  std::string format;  // FFmpeg's name, such as "mjpeg" or "yuyv422".
};

// A camera, or a video file that is played in real time as if it were one. Every member throws
// Error. Call from one thread at a time.
class LiveFeed {
 public:
  // Every frame also goes to `recording`, a video file, if one is named.
  explicit LiveFeed(const std::filesystem::path& input, const CameraMode& mode = {},
                    const std::filesystem::path& recording = {});
  ~LiveFeed();

  // Waits for a frame, whose time is the camera's own, from its first. Nothing after a file's last.
  // A caller that is too slow for a camera misses runs of frames. Throws if it is unplugged.
  std::optional<ClipFrame> Next();
  // Completes the recording, which appears only now, and returns its name if there was one to
  // complete. Throws if it could not be written, which never interrupts the feed.
  std::optional<std::filesystem::path> FinishRecording();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace plumbline
