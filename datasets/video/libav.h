#pragma once

// Ownership and errors for FFmpeg's libraries.

#include <filesystem>
#include <memory>
#include <string>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

namespace plumbline {

template <auto Free>
struct FreeByAddress {
  template <class T>
  void operator()(T* object) const {
    Free(&object);
  }
};
template <class T, auto Free>
using AvOwner = std::unique_ptr<T, FreeByAddress<Free>>;

using AvCodec = AvOwner<AVCodecContext, avcodec_free_context>;
using AvContainer = AvOwner<AVFormatContext, avformat_close_input>;
using AvFrame = AvOwner<AVFrame, av_frame_free>;
using AvPacket = AvOwner<AVPacket, av_packet_free>;

template <class T>
T* Allocated(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}
inline AvFrame NewFrame() { return AvFrame(Allocated(av_frame_alloc())); }
inline AvPacket NewPacket() { return AvPacket(Allocated(av_packet_alloc())); }

class AvOptions {
 public:
  AvOptions() = default;
  AvOptions(const AvOptions&) = delete;
  AvOptions& operator=(const AvOptions&) = delete;
  ~AvOptions() { av_dict_free(&entries_); }

  void Set(const std::string& key, const std::string& value) {
    av_dict_set(&entries_, key.c_str(), value.c_str(), 0);
  }
  AVDictionary** address() { return &entries_; }

 private:
  AVDictionary* entries_ = nullptr;
};

// Stops libav printing. Instead, the last error that it logs on each thread is kept, because that
// says more than its status codes do.
void CaptureAvLog();
// That error, which is then forgotten; empty if there was none.
std::string TakeAvComplaint();
// A rising number, which the packet's frame will have as its reordered_opaque.
int64_t TagNextPacket(AVCodecContext& decoder);
// Whether the decoder painted over a hole in that packet. With threads, a frame's own flag for this
// is often set too late, and only the log is sure to say.
bool TakeConcealment(int64_t packet_tag);
// Why a call failed with this status.
std::string AvCause(int status);

// A name that libav cannot mistake for a network address.
std::string AvFileUrl(const std::filesystem::path& file);

// Empty if absent.
std::string AvTag(const AVDictionary* tags, const char* key);

}  // namespace plumbline
