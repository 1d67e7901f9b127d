#include "plumbline/datasets/video/camera.h"

#include <algorithm>
#include <cerrno>

#include <fmt/core.h>

#include "plumbline/camera/error.h"
#include "plumbline/datasets/module.h"

namespace plumbline {
namespace {

constexpr std::string_view kCameraPrefix = "camera:";

// How libavdevice reaches a system's cameras.
struct CameraDriver {
  const char* name;
  const char* address_prefix;  // Before what follows kCameraPrefix.
  const char* format_option;
};
#if defined(_WIN32)
constexpr CameraDriver kDriver{"dshow", "video=", "pixel_format"};
#elif defined(__APPLE__)
constexpr CameraDriver kDriver{"avfoundation", "", "pixel_format"};
#else
constexpr CameraDriver kDriver{"v4l2", "/dev/video", "input_format"};
#endif

std::string_view RemedyFor(int status) {
  if (status == AVERROR(ENOENT))
    return "there is no such camera; plug it in, or try another number";
  if (status == AVERROR(EBUSY)) return "the camera is busy; close the program that is using it";
  if (status == AVERROR(EACCES)) return "the camera is not yours to use; join the group \"video\"";
  if (status == AVERROR(ENOTTY)) return "this device is not a camera; name one such as /dev/video0";
  return "";
}

}  // namespace

bool IsCamera(const std::filesystem::path& input) {
  std::error_code absent;
  if (exists(input, absent)) return is_character_file(input, absent);
  return std::ranges::any_of(
      std::to_array<std::string_view>({kCameraPrefix, "/dev/video", "/dev/v4l/"}),
      [&](std::string_view prefix) { return input.string().starts_with(prefix); });
}

AvContainer OpenCamera(const std::filesystem::path& name, const CameraMode& mode) {
  reinterpret_cast<void (*)()>(
      FindInModule(PLUMBLINE_CAMERAS_MODULE, "PlumblineRegisterCameras", "a live camera"))();
  const AVInputFormat* const driver = av_find_input_format(kDriver.name);
  if (driver == nullptr) {
    throw Error(name, fmt::format("this FFmpeg has no {}; film a clip instead", kDriver.name));
  }
  std::string address = name.string();
  if (address.starts_with(kCameraPrefix)) {
    address.replace(0, kCameraPrefix.size(), kDriver.address_prefix);
  }
  AvOptions options;
  if (mode.size)
    options.Set("video_size", fmt::format("{}x{}", mode.size->width, mode.size->height));
  if (mode.fps) options.Set("framerate", fmt::format("{}", *mode.fps));
  if (!mode.format.empty()) options.Set(kDriver.format_option, mode.format);

  CaptureAvLog();
  TakeAvComplaint();
  AVFormatContext* container = Allocated(avformat_alloc_context());
  container->flags |= AVFMT_FLAG_NONBLOCK;
  const int status = avformat_open_input(&container, address.c_str(), driver, options.address());
  if (status >= 0) return AvContainer(container);
  if (const std::string_view remedy = RemedyFor(status); !remedy.empty()) throw Error(name, remedy);
  throw Error(name, fmt::format("the camera cannot be started ({}); try another size, frame rate, "
                                "format or camera",
                                AvCause(status)));
}

}  // namespace plumbline
