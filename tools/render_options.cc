#include "plumbline/tools/render_options.h"

#include <charconv>
#include <regex>

#include <fmt/core.h>

namespace plumbline {
namespace {

// N stands for 0:N.
FrameRange ParseFramesToRender(const std::string& text) {
  std::smatch match;
  if (text.size() < 32 &&
      std::regex_match(text, match, std::regex(R"((?:(\d{0,7}):)?(\d{0,7}))"))) {
    const FrameRange range{match.length(1) > 0 ? std::stoi(match[1]) : 0,
                           match.length(2) > 0 ? std::optional(std::stoi(match[2])) : std::nullopt};
    if (range.Holds(range.first)) return range;
  }
  throw UsageError("a count, or A:B for frame A up to but not including a later frame B");
}

void AddCount(const Command& command, const std::string& name, int lowest, int highest,
              std::function<void(int)> set, const std::string& help) {
  const auto parse = [=, set = std::move(set)](const std::string& text) {
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || *end != '\0' || number < lowest || number > highest) {
      throw UsageError(fmt::format("a whole number from {} to {}", lowest, highest));
    }
    set(number);
  };
  command.Parsed(name, "N", parse, help);
}

void AddPictureOptions(const Command& command, RenderCommand& self) {
  RenderOptions& options = self.options;
  AddCount(
      command, "--slices", 2, kMaxSlices, [&](int count) { options.slices = count; },
      "Times that the exact method draws (default: as the motion needs)");
  AddCount(
      command, "--supersample", 1, kMaxSupersampling,
      [&](int count) { options.supersampling = count; },
      "Samples along each side of a pixel (default: 2; 1 for a draft)");
  command.Number("--noise", self.noise, 0, 255, "Sensor noise at middle grey, in 8-bit levels");
  AddCount(
      command, "--seed", 0, 1'000'000'000, [&](int seed) { options.seed = seed; }, "For the noise");
  command.Choice(
      "--bits", std::to_array<std::string_view>({"8", "16"}),
      [&](size_t index) { options.type = static_cast<SampleType>(index); },
      "Of each sample (default: 8; EXR is always float)");
  command.Choice("--codec", self.encoding.codec, "Video codec");
  command.Flag("--lossless", self.encoding.lossless, "Encode video without loss")
      .Excludes(command.Number("--crf", self.encoding.crf, 0, 51,
                               "Video quality; lower is better (default: 16)"));
}

void AddTruthOptions(const Command& command, RenderCommand& self) {
  const auto depth = command.Path("--depth", self.depth, "Also write depth, as in depth.####.exr");
  command
      .Choice(
          "--depth-kind", std::to_array<std::string_view>({"z", "distance"}),
          [&](size_t index) { self.options.depth_is_distance = index == 1; },
          "Along the optical axis (default), or along each ray")
      .Needs(depth);
  command.Path("--normals", self.normals, "Also write normals as EXR");
  command.Path("--motion", self.motion, "Also write motion vectors as EXR");
  command.Path("--truth", self.truth, "Also write the cameras and board corners as JSON");
  command.Path("--trajectory", self.trajectory, "Also write the camera's path (TUM format)");
}

}  // namespace

void AddRenderOptions(const Command& command, RenderCommand& self) {
  AddProfileOption(command, self.profile).Required();
  command.Path("--scene", self.scene, "board (default), poles, propeller, or a scene file");
  command.Path("-o,--output", self.output, "A video, a sequence, a folder, one image, or - for Y4M")
      .Required();
  command.Parsed(
      "--frames", "N|A:B",
      [&self](const std::string& text) { self.frames = ParseFramesToRender(text); },
      "The first N frames, or A to B-1 (default: the whole scene)");
  command.Number("--fps", self.fps, 1e-3, 1e3, "Frame rate (default: the scene's)");
  AddReadoutOptions(command, self.readout, "How the shutter is simulated (default: exact)");
  AddPictureOptions(command, self);
  AddTruthOptions(command, self);
  command.Flag("--json", self.json, "Print the summary as JSON");
}

}  // namespace plumbline
