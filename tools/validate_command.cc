#include <cmath>
#include <future>

#include <fmt/format.h>

#include "plumbline/calib/calibrate.h"
#include "plumbline/camera/error.h"
#include "plumbline/camera/json_field.h"
#include "plumbline/camera/lens_distance.h"
#include "plumbline/datasets/staged_file.h"
#include "plumbline/tools/commands.h"
#include "plumbline/tools/profile_input.h"
#include "plumbline/tools/progress.h"
#include "plumbline/tools/round_trip.h"

namespace plumbline {
namespace {

constexpr double kLensTolerancePx = 0.1;
constexpr double kReadoutTolerance = 0.005;
constexpr double kLeastReadoutToleranceMs = 0.02;
constexpr double kGlobalWithinMs = 0.5;  // A calibration calls anything shorter a global shutter.
constexpr ImageSize kLargestValidated{1920, 1080};
constexpr std::array kValidatedMethods = {ShutterMethod::kMatrix, ShutterMethod::kExact};

struct ValidateCommand {
  ProfileInput profile;
  std::filesystem::path expected, keep;
  bool json = false;
};

struct TestCamera {
  std::string name;
  Profile filmed;
  Profile expected;
};

struct Outcome {
  RoundTrip trip;
  std::optional<double> lens_error_px;
  std::vector<std::string> faults;
};

Shutter ShutterOrGlobal(const Profile& profile) {
  return profile.rolling_shutter.shutter.value_or(Shutter{});
}

std::vector<TestCamera> BuiltInSpread() {
  using enum ReadoutDirection;
  const auto camera = [](const char* name, const Lens& lens, Shutter shutter) {
    const Profile profile{{1280, 720}, lens, {ReadoutStatus::kGiven, shutter}};
    return TestCamera{name, profile, profile};
  };
  return {
      camera("barrel", {{820, 821, 646.5, 353}, BrownConrady{{-0.29, 0.1, -0.015, 6e-4, -4e-4}}},
             {28, kTopToBottom}),
      camera("pincushion", {{1500, 1500, 631, 366.5}, BrownConrady{{0.22, 0.08}}},
             {18, kRightToLeft}),
      camera("fisheye", {{470, 470, 642, 357.5}, Fisheye{{0.03, -0.012, 0.002}}},
             {12, kBottomToTop})};
}

TestCamera LoadTestCamera(const ValidateCommand& command) {
  TestCamera camera{command.profile.file.string(), LoadProfile(command.profile)};
  camera.expected = command.expected.empty() ? camera.filmed : LoadProfile({command.expected});
  const auto [width, height] = camera.filmed.image_size;
  if (camera.expected.image_size != camera.filmed.image_size) {
    throw Error(
        command.expected,
        fmt::format("is not for {}x{} pictures, as -p is; give one that is", width, height));
  }
  const double scale = std::sqrt(1.0 * kLargestValidated.area() / camera.filmed.image_size.area());
  for (Profile* profile : {&camera.filmed, &camera.expected}) {
    profile->quality
        .reset();  // Its lens is true everywhere now, and not only where it was measured.
    if (scale > 0.99) continue;
    const auto even = [&](int side) {
      return 2 * std::max(1, static_cast<int>(std::lround(scale * side / 2)));
    };
    *profile = Rescaled(*profile, {even(width), even(height)});
  }
  return camera;
}

std::optional<std::string> ReadoutFault(const RollingShutter& found, const Shutter& expected) {
  if (found.status == ReadoutStatus::kGlobal && expected.readout_ms <= kGlobalWithinMs)
    return std::nullopt;
  if (!found.shutter) return "the readout was not determined";
  const double error_ms = found.shutter->readout_ms - expected.readout_ms;
  if (std::abs(error_ms) >
      std::max(kReadoutTolerance * expected.readout_ms, kLeastReadoutToleranceMs)) {
    return fmt::format("the readout is {:.3f} ms out", std::abs(error_ms));
  }
  if (found.shutter->direction != expected.direction) return "the readout's direction is wrong";
  return std::nullopt;
}

Outcome Judge(const RoundTrip& trip, const Profile& expected) {
  if (!trip.recovered) return {.trip = trip, .faults = {trip.failure}};
  Outcome outcome{trip, CompareLenses(expected, *trip.recovered).measured.rms_px};
  if (!(outcome.lens_error_px <= kLensTolerancePx))
    outcome.faults.push_back(fmt::format("the lens is {:.3f} px out", *outcome.lens_error_px));
  if (const auto fault = ReadoutFault(trip.recovered->rolling_shutter, ShutterOrGlobal(expected)))
    outcome.faults.push_back(*fault);
  if (trip.recovered->quality->verdict == Verdict::kUnusable)
    outcome.faults.emplace_back("the calibration is unusable");
  return outcome;
}

// Both methods at once, since neither keeps every core busy.
std::vector<Outcome> ValidateCamera(const ValidateCommand& command, const TestCamera& camera) {
  ProgressBar bar("Rendering", FramesOfRoundTrip(camera.filmed, kValidatedMethods[0]) +
                                   FramesOfRoundTrip(camera.filmed, kValidatedMethods[1]));
  const auto run = [&](ShutterMethod method) {
    const std::string name = fmt::format(
        "{}-{}.mp4", std::filesystem::path(camera.name).stem().string(), NameOf(method));
    StagedFile video(
        (command.keep.empty() ? std::filesystem::temp_directory_path() : command.keep) / name);
    const RoundTrip trip =
        MakeRoundTrip(camera.filmed, method, video.path(), [&] { bar.Advance(); });
    if (!command.keep.empty()) video.Commit();
    return Judge(trip, camera.expected);
  };
  auto first = std::async(std::launch::async, run, kValidatedMethods[0]);
  const Outcome second = run(kValidatedMethods[1]);
  return {first.get(), second};
}

// A profile's values by name, in the order in which they are shown.
std::vector<std::pair<std::string, std::string>> ValuesOf(const Profile& profile) {
  const Distortion& distortion = profile.lens.distortion();
  const auto [fx, fy, cx, cy] = profile.lens.pinhole();
  std::vector<std::pair<std::string, std::string>> values = {
      {"model", std::string(ModelName(distortion))}};
  for (const auto& [name, value] : {std::pair{"fx", fx}, {"fy", fy}, {"cx", cx}, {"cy", cy}})
    values.emplace_back(name, fmt::format("{:.3f}", value));
  for (size_t i = 0; i < Coefficients(distortion).size(); ++i) {
    values.emplace_back(CoefficientNames(distortion)[i],
                        fmt::format("{:.5f}", Coefficients(distortion)[i]));
  }
  const auto& shutter = profile.rolling_shutter.shutter;
  values.emplace_back("readout, ms", shutter ? fmt::format("{:.3f}", shutter->readout_ms) : "-");
  values.emplace_back("direction",
                      shutter && shutter->readout_ms > 0 ? NameOf(shutter->direction) : "-");
  return values;
}

void PrintOutcomes(const TestCamera& camera, const std::vector<Outcome>& outcomes) {
  const auto row = [&](std::string_view label, std::string_view truth, const auto& cell) {
    const std::array cells = {cell(outcomes[0]), cell(outcomes[1])};
    if (truth == "0.00000" && cells[0] == truth && cells[1] == truth) return;
    fmt::print("  {:<18}{:>15}{:>18}{:>18}\n", label, truth, cells[0], cells[1]);
  };
  fmt::print("{}, {}x{}\n  {:>33}{:>18}{:>18}\n", Printable(camera.name),
             camera.filmed.image_size.width, camera.filmed.image_size.height, "true",
             "matrix, smooth", "exact, hand-held");
  for (const auto& value : ValuesOf(camera.expected)) {
    row(value.first, value.second, [&](const Outcome& outcome) -> std::string {
      if (!outcome.trip.recovered) return "-";
      for (const auto& [name, text] : ValuesOf(*outcome.trip.recovered)) {
        if (name == value.first) return text;
      }
      return "-";
    });
  }
  const auto in_px = [](const Outcome& outcome, double px) {
    return outcome.trip.recovered ? fmt::format("{:.3f}", px) : "-";
  };
  row("corner error, px", "",
      [&](const Outcome& outcome) { return in_px(outcome, outcome.trip.corner_rms_px); });
  row("lens error, px", "",
      [&](const Outcome& outcome) { return in_px(outcome, outcome.lens_error_px.value_or(0)); });
  row("result", "",
      [](const Outcome& outcome) { return std::string(outcome.faults.empty() ? "pass" : "FAIL"); });
  fmt::print("\n");
}

Json OutcomeAsJson(const Outcome& outcome, ShutterMethod method) {
  Json json = {
      {"method", NameOf(method)}, {"passed", outcome.faults.empty()}, {"faults", outcome.faults}};
  if (!outcome.trip.recovered) return json;
  json.update({{"lens_error_px", *outcome.lens_error_px},
               {"corner_rms_px", outcome.trip.corner_rms_px},
               {"recovered", Json::parse(ToJson(*outcome.trip.recovered))}});
  return json;
}

void RunValidate(const ValidateCommand& command) {
  SilenceSolverLog();
  const std::vector<TestCamera> cameras =
      command.profile.file.empty() ? BuiltInSpread() : std::vector{LoadTestCamera(command)};
  std::error_code unmade;  // Writing will say why.
  create_directories(command.keep, unmade);
  Json results = Json::array();
  std::vector<std::string> faults;
  for (const TestCamera& camera : cameras) {
    const std::vector<Outcome> outcomes = ValidateCamera(command, camera);
    if (!command.json) PrintOutcomes(camera, outcomes);
    results.push_back({{"name", camera.name},
                       {"true", Json::parse(ToJson(camera.expected))},
                       {"runs", Json::array()}});
    for (size_t i = 0; i < outcomes.size(); ++i) {
      results.back()["runs"].push_back(OutcomeAsJson(outcomes[i], kValidatedMethods.at(i)));
      for (const std::string& fault : outcomes[i].faults)
        faults.push_back(
            fmt::format("{} ({}): {}", camera.name, NameOf(kValidatedMethods.at(i)), fault));
    }
  }
  if (command.json) {
    const Json tolerances = {{"lens_px", kLensTolerancePx},
                             {"readout_percent", 100 * kReadoutTolerance},
                             {"readout_ms", kLeastReadoutToleranceMs}};
    fmt::print(
        "{}\n",
        DumpJson({{"passed", faults.empty()}, {"tolerances", tolerances}, {"cameras", results}}));
  } else {
    fmt::print(
        "{}. Tolerances: the lens {:g} px RMS; the readout {:g}%, or {:g} ms if that is more.\n",
        faults.empty() ? "Passed" : "Failed", kLensTolerancePx, 100 * kReadoutTolerance,
        kLeastReadoutToleranceMs);
  }
  if (!faults.empty())
    throw Error(
        fmt::format("{}; --keep FOLDER saves the clips to look at", fmt::join(faults, "; ")));
}

}  // namespace

void AddValidateCommand(const Command& program) {
  const Command command = program.Subcommand(
      "validate", "Render a board through a camera, calibrate from the pixels, and compare",
      "  plumbline validate\n"
      "  plumbline validate -p lens.json --keep clips");
  const auto self = std::make_shared<ValidateCommand>();
  const auto profile = AddProfileOption(
      command, self->profile, "The camera (default: a barrel, a pincushion and a fisheye)");
  command.Path("--expect", self->expected, "Judge the result against this profile instead")
      .Needs(profile);
  command.Path("--keep", self->keep, "Save the rendered clips in this folder");
  command.Flag("--json", self->json, "Print the results as JSON");
  command.Run([self] { RunValidate(*self); });
}

}  // namespace plumbline
