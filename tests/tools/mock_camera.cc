// A Video4Linux camera for tests, preloaded into the program so that libavdevice's own driver runs.
// It answers for any device, and films the raw 640x480 grey frames in $CAMERA_FRAMES, in a loop, at
// 30 a second. It is unplugged once the file $CAMERA_UNPLUGGED exists.

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <deque>

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/mman.h>
#include <unistd.h>

namespace {

constexpr uint32_t kWidth = 640;
constexpr uint32_t kHeight = 480;
constexpr uint32_t kFrameBytes = kWidth * kHeight;

struct Camera {
  int device = -1;
  int frames = -1;
  std::array<void*, 4> buffers = {};
  std::deque<uint32_t> queued;
  int64_t start_us = 0;
  int64_t count = 0;
} camera;

// NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets them.
const char* Setting(const char* name) { return std::getenv(name); }

int64_t NowUs() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000 + now.tv_nsec / 1000;
}

int Dequeue(v4l2_buffer& buffer) {
  if (access(Setting("CAMERA_UNPLUGGED"), F_OK) == 0) return ENODEV;
  const int64_t due_us = camera.start_us + camera.count * 1'000'000 / 30;
  if (camera.queued.empty() || NowUs() < due_us) return EAGAIN;
  buffer.index = camera.queued.front();
  camera.queued.pop_front();
  const off_t place = camera.count * kFrameBytes % lseek(camera.frames, 0, SEEK_END);
  buffer.bytesused = pread(camera.frames, camera.buffers.at(buffer.index), kFrameBytes, place);
  buffer.timestamp = {due_us / 1'000'000, due_us % 1'000'000};
  // As a loose cable would have it.
  if (++camera.count == 5) buffer.flags = V4L2_BUF_FLAG_ERROR;
  return 0;
}

// An errno, or 0.
int Answer(int device, uint32_t request, void* argument) {
  auto* const buffer = static_cast<v4l2_buffer*>(argument);
  switch (request) {
    case VIDIOC_QUERYCAP:
      camera.device = device;
      static_cast<v4l2_capability*>(argument)->capabilities =
          V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
      return 0;
    case VIDIOC_G_FMT:
    case VIDIOC_S_FMT:
      static_cast<v4l2_format*>(argument)->fmt.pix = {kWidth, kHeight, V4L2_PIX_FMT_GREY,
                                                      V4L2_FIELD_NONE};
      return 0;
    case VIDIOC_G_PARM:
      static_cast<v4l2_streamparm*>(argument)->parm.capture.timeperframe = {1, 30};
      return 0;
    case VIDIOC_REQBUFS:
      static_cast<v4l2_requestbuffers*>(argument)->count = camera.buffers.size();
      return 0;
    case VIDIOC_QUERYBUF:
      buffer->length = kFrameBytes;
      buffer->m.offset = buffer->index * kFrameBytes;
      return 0;
    case VIDIOC_QBUF:
      camera.queued.push_back(buffer->index);
      return 0;
    case VIDIOC_DQBUF:
      return Dequeue(*buffer);
    case VIDIOC_STREAMON:
      camera.frames = open(Setting("CAMERA_FRAMES"), O_RDONLY);
      camera.start_us = NowUs();
      return 0;
    case VIDIOC_G_INPUT:
    case VIDIOC_ENUMINPUT:
    case VIDIOC_STREAMOFF:
      return 0;
    default:
      return ENOTTY;
  }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" int ioctl(int device, unsigned long request, ...) {
  std::va_list arguments;
  va_start(arguments, request);
  void* const argument = va_arg(arguments, void*);
  va_end(arguments);
  if (_IOC_TYPE(request) != 'V') {
    static const auto real = reinterpret_cast<decltype(&ioctl)>(dlsym(RTLD_NEXT, "ioctl"));
    return real(device, request, argument);
  }
  errno = Answer(device, static_cast<uint32_t>(request), argument);
  return errno == 0 ? 0 : -1;
}

extern "C" void* mmap64(void* place, size_t bytes, int use, int flags, int file, off64_t offset) {
  if (file < 0 || file != camera.device) return mmap(place, bytes, use, flags, file, offset);
  return camera.buffers.at(offset / kFrameBytes) =
             mmap(nullptr, bytes, use, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
