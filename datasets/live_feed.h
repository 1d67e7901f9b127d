#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plumbline/camera/frame_source.h"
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

struct LiveFrame {
  ClipFrame picture;
  std::vector<Frame> luma;  // One, or two fields. Times are the camera's own, from its first frame.
};

// A camera, or a video file that is played in real time as if it were one. Every member throws
// Error. Call from one thread at a time.
class LiveFeed {
 public:
  // Every frame also goes to `recording`, a video file, if one is named.
  explicit LiveFeed(const std::filesystem::path& input, const CameraMode& mode = {},
                    const std::filesystem::path& recording = {});
  ~LiveFeed();

  // Waits for a frame; nothing after a file's last. Throws if a camera is unplugged.
  std::optional<LiveFrame> Next();
  // Completes the recording, which appears only now; false if there is none. Throws if it could not
  // be written, which never interrupts the feed.
  bool FinishRecording();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace plumbline
