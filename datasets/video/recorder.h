#pragma once

#include <exception>
#include <filesystem>
#include <optional>

#include "plumbline/datasets/video/reader.h"
#include "plumbline/datasets/video/writer.h"

namespace plumbline {

// Keeps a reader's frames in a video file, with their own times.
class Recorder {
 public:
  // Throws Error at once for a file that cannot be written, or cannot hold uneven times.
  Recorder(std::filesystem::path file, const VideoReader& source);

  // Does nothing after a failure, or after Finish().
  void Write(const AVFrame& frame);
  // False if there was nothing to keep. Throws what went wrong in Write().
  bool Finish();

  const std::filesystem::path& file() const { return file_; }

 private:
  std::filesystem::path file_;
  VideoHeritage heritage_;
  Notes unheard_;
  Encoding encoding_{};
  std::optional<VideoWriter> writer_;
  std::exception_ptr failure_;
  bool is_finished_ = false;
};

}  // namespace plumbline
