#pragma once

#include <map>
#include <memory>

#include "plumbline/datasets/notes.h"
#include "plumbline/datasets/video/audio_encoder.h"
#include "plumbline/datasets/video/muxer.h"
#include "plumbline/datasets/video/reader.h"

namespace plumbline {

// Carries a file's audio, subtitles and data beside its new video: copied where the container
// allows, else re-encoded, else named in a note.
class OtherStreams {
 public:
  // Adds the streams to `muxer`. The output's time 0 is the source video's `origin_pts`.
  OtherStreams(const VideoReader& source, int64_t origin_pts, Muxer& muxer, Notes& notes);

  void Write(AVPacket& packet);
  void Finish();

 private:
  struct Route {
    AVRational time_base;
    int64_t offset;
    const AVStream* output = nullptr;
    std::unique_ptr<AudioEncoder> audio;
    int64_t last_dts = AV_NOPTS_VALUE;
  };

  void Reencode(Route& route, const AVPacket* packet);

  Muxer& muxer_;
  std::map<int, Route> routes_;  // By the source's stream index.
};

}  // namespace plumbline
