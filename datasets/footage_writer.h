#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "plumbline/datasets/conversion.h"

namespace plumbline {

// Where frames that a program makes are to go.
struct NewFootage {
  // A video, a numbered sequence, a folder for PNGs, kStandardStream for Y4M, or an image.
  std::filesystem::path output;
  double frame_rate_hz = 30;
  int first_number = 0;  // In a sequence or a folder. A video starts at time 0.
  int frames = 1;
  EncodingOptions encoding;
  std::vector<std::string> channel_names;          // Makes the frames data, which only EXR holds.
  std::vector<std::filesystem::path> other_files;  // That no output may replace.
};

bool NamesOneImage(const std::filesystem::path& output);

// Every member throws Error. Each file appears only once it is complete.
class FootageWriter {
 public:
  // Checks all that it can, and writes nothing yet.
  explicit FootageWriter(NewFootage footage);
  ~FootageWriter();

  // Where the first frame goes.
  std::filesystem::path FirstFile() const;
  // Grey or RGB, all alike.
  void Write(const Image& frame);
  ConversionReport Finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace plumbline
