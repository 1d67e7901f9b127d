#include <cstdio>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "plumbline/camera/error.h"
#include "plumbline/datasets/conversion.h"
#include "plumbline/tools/clip_motion.h"
#include "plumbline/tools/commands.h"
#include "plumbline/tools/footage_options.h"
#include "plumbline/tools/lens_filter.h"
#include "plumbline/tools/output_options.h"
#include "plumbline/tools/progress.h"
#include "plumbline/tools/shutter_filter.h"

namespace plumbline {
namespace {

struct WarpCommandOptions {
  LensOptions lens;
  CorrectionOptions shutter;
  ShutterFilterOptions rolling;
  Conversion conversion;
  bool json = false;
};

using ShutterSummary = std::optional<ClipMotion::Summary>;

std::string ShutterRow(const ShutterSummary& summary) {
  if (!summary) return "";
  std::string row = fmt::format("Shutter        {:.4g} ms, {}; motion {}\n",
                                summary->shutter.readout_ms, NameOf(summary->shutter.direction),
                                summary->tracked ? "tracked" : "from the trajectory");
  if (summary->faded_frames == 0) return row;
  return row + fmt::format("               {} frames uncorrected and {} more faded, {}\n",
                           summary->uncorrected_frames,
                           summary->faded_frames - summary->uncorrected_frames,
                           summary->tracked ? "at cuts, or where the picture cannot be tracked"
                                            : "where it has no poses");
}

std::string SummaryOfWarp(const WarpCommandOptions& options, const PlannedWarp& plan,
                          const ShutterSummary& shutter, const ConversionReport& report) {
  const ImageSize size = plan.warp.output_size();
  const std::string output = options.conversion.output.string();
  if (options.json) {
    nlohmann::ordered_json summary = {{"output", output},
                                      {"frames", report.frames},
                                      {"width", size.width},
                                      {"height", size.height},
                                      {"encodings", report.encodings}};
    summary.update(SummariseAsJson(plan));
    if (shutter) {
      summary["rolling_shutter"] = {
          {"readout_ms", shutter->shutter.readout_ms},
          {"direction", NameOf(shutter->shutter.direction)},
          {"motion", shutter->tracked ? "tracked" : "trajectory"},
          {"uncorrected_frames", shutter->uncorrected_frames},
          {"faded_frames", shutter->faded_frames - shutter->uncorrected_frames}};
    }
    summary["notes"] = report.notes;
    summary["failures"] = report.failures;
    summary["damage"] = report.damage;
    return summary.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  }
  return Summarise(plan) + ShutterRow(shutter) +
         fmt::format("Wrote          {}: {} frame{}, {}x{}{}{}\n", Printable(output), report.frames,
                     report.frames == 1 ? "" : "s", size.width, size.height,
                     report.encodings.empty() ? "" : ", ", fmt::join(report.encodings, ", "));
}

void ReportWarp(const WarpCommandOptions& options, const PlannedWarp& plan,
                const ShutterSummary& shutter, const ConversionReport& report) {
  fmt::print(options.conversion.output == kStandardStream ? stderr : stdout, "{}",
             SummaryOfWarp(options, plan, shutter, report));
  for (const std::string& note : report.notes)
    fmt::print(stderr, "Note           {}\n", Printable(note));
  for (const std::string& failure : report.failures)
    fmt::print(stderr, "Left out       {}\n", Printable(failure));
  for (const std::string& stretch : report.damage)
    fmt::print(stderr, "Damaged        {}\n", Printable(stretch));
  if (!report.failures.empty()) {
    throw Error(
        fmt::format("{} of the files could not be done; the others were", report.failures.size()));
  }
  if (!report.damage.empty()) throw Error("all but the damaged frames were done");
}

void WarpFootage(WarpCommandOptions options) {
  Conversion& conversion = options.conversion;
  CheckDistinctOutputs({conversion.output, options.lens.output_profile});
  const Profile profile = LoadProfile(options.lens, options.shutter);
  std::optional<ClipMotion> motion;
  if (options.shutter.corrects()) {
    motion.emplace(options.lens, profile, options.shutter, conversion);
  }
  const LensFilter filter(options.lens, profile, motion ? &*motion : nullptr);
  conversion.other_files = {options.lens.profile.file, options.shutter.trajectory,
                            options.lens.output_profile};
  std::erase(conversion.other_files, "");
  const auto rolling =
      MakeShutterFilter(options.rolling, options.lens, profile, filter, conversion);
  std::vector<std::filesystem::path> other_files = FootageFiles(conversion.inputs);
  other_files.insert(other_files.end(),
                     {conversion.footage.timestamps, options.shutter.trajectory});
  // Checked at once, unless it goes in a folder that the job has yet to make.
  std::optional<OutputProfile> output_profile;
  const std::filesystem::path home = options.lens.output_profile.parent_path() / "";
  if (std::filesystem::exists(home / ".") ||
      (home != conversion.output / "" && home != conversion.output.parent_path() / "")) {
    output_profile.emplace(options.lens, other_files);
  }

  std::optional<ProgressBar> bar;
  const char* const label =
      options.lens.warp.direction == Direction::kUndistort ? "Undistorting" : "Distorting";
  ConversionReport report =
      ConvertFootage(conversion, rolling ? *rolling : filter,
                     {.start = [&](std::optional<int> frames) { bar.emplace(label, frames); },
                      .advance = [&] { bar->Advance(); }});
  bar.reset();

  const ShutterSummary shutter = motion ? ShutterSummary(motion->summary()) : std::nullopt;
  if (shutter) std::ranges::copy(shutter->notes, std::back_inserter(report.notes));
  if (filter.plan_count() > 1) {
    report.notes.push_back(
        fmt::format("{}; the summary and any --output-profile are for the {}",
                    motion ? "each clip has its own framing" : "the frames come in several sizes",
                    motion ? "last of the largest" : "largest"));
  }
  if (!output_profile) output_profile.emplace(options.lens, other_files);
  const PlannedWarp& plan = filter.plan();
  output_profile->Commit(plan.camera, plan.warp.ideal_camera(), motion.has_value());
  ReportWarp(options, plan, shutter, report);
}

void AddWarpCommand(const Command& command, Direction direction) {
  const auto options = std::make_shared<WarpCommandOptions>();
  options->lens.warp.direction = direction;
  command
      .Paths("input", options->conversion.inputs,
             "Videos, images, folders, a sequence (plate.####.exr), or - for Y4M")
      .Required();
  command
      .Path("-o,--output", options->conversion.output,
            "A video, an image, a folder, a sequence, or - for Y4M")
      .Required();
  AddWarpOptions(command, options->lens);
  if (direction == Direction::kUndistort) {
    AddCorrectionOptions(command, options->shutter, options->lens);
  } else {
    AddShutterFilterOptions(command, options->rolling);
  }
  AddOutputOptions(command, options->conversion);
  AddFootageOptions(command, options->conversion.footage);
  command.Flag("--json", options->json, "Print the summary as JSON");
  command.Run([options] { WarpFootage(*options); });
}

}  // namespace

void AddWarpCommands(const Command& program) {
  AddWarpCommand(
      program.Subcommand(
          "undistort", "Remove a lens's distortion from video or images",
          "  plumbline undistort clip.mp4 -p lens.json -o straight.mp4\n"
          "  plumbline undistort clip.mp4 -p lens.json -o steady.mp4 --rolling-shutter\n"
          "  plumbline undistort photos -p lens.json -o straight --framing all\n"
          "  plumbline undistort plate.####.exr -p lens.json -o flat.####.exr --frames 1001:1051\n"
          "  ffmpeg -i in.mov -f yuv4mpegpipe - | plumbline undistort - -p lens.json -o - | ffplay "
          "-"),
      Direction::kUndistort);
  AddWarpCommand(
      program.Subcommand("distort", "Give ideal pictures a lens's distortion",
                         "  plumbline distort comp.####.exr -p lens.json -o final.####.exr\n"
                         "  plumbline distort game.mp4 -p lens.json --fov 100 -o look.mp4"),
      Direction::kDistort);
}

}  // namespace plumbline
