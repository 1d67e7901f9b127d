#include "plumbline/tools/readout_options.h"

#include <fmt/core.h>

namespace plumbline {
namespace {

constexpr std::string_view kAlternating = "alternating";

}  // namespace

std::vector<Command::Option> AddReadoutOptions(const Command& command, ReadoutOptions& options,
                                               const std::string& method_help) {
  ShutterSimulation& simulation = options.simulation;
  const auto set_method = [&options](size_t index) {
    options.simulation.method = static_cast<ShutterMethod>(index);
    options.has_method = true;
  };
  std::vector<std::string_view> directions;
  for (const std::string_view name : NamesOf(ReadoutDirection{})) directions.push_back(name);
  directions.push_back(kAlternating);
  const auto set_direction = [&options](size_t index) {
    options.simulation.alternating = index == NamesOf(ReadoutDirection{}).size();
    if (!options.simulation.alternating) options.direction = static_cast<ReadoutDirection>(index);
  };
  const auto in_ms = command.Number("--readout", options.readout_ms, 0, 1e4,
                                    "Readout time in milliseconds (default: the profile's)");
  return {in_ms,
          command
              .Number("--readout-fraction", options.readout_fraction, 0, 1,
                      "Or as a share of the time between frames")
              .Excludes(in_ms),
          command.Choice("--direction", directions, set_direction,
                         "Readout direction (default: the profile's, or top_to_bottom)"),
          command.Number("--exposure", simulation.exposure_ms, 0, 1e4,
                         "Exposure time in milliseconds, for motion blur"),
          command.Choice("--method", NamesOf(ShutterMethod{}), set_method, method_help),
          command.Choice("--camera-blend", simulation.blend,
                         "How the matrix method interpolates the camera (default: slerp)")};
}

Profile WithReadout(Profile profile, const ReadoutOptions& options, double frame_rate_hz) {
  if (options.simulation.blend != CameraBlend::kSlerp &&
      options.simulation.method != ShutterMethod::kMatrix) {
    throw UsageError("--camera-blend goes with the matrix method");
  }
  std::optional<Shutter>& own = profile.rolling_shutter.shutter;
  if (options.readout_ms || options.readout_fraction) {
    profile.rolling_shutter = {
        ReadoutStatus::kGiven, own.value_or(Shutter{}), {}, profile.rolling_shutter.frame_rate_hz};
    own->readout_ms =
        options.readout_ms ? *options.readout_ms : 1e3 * *options.readout_fraction / frame_rate_hz;
  }
  if (!own && (options.direction || options.simulation.alternating)) {
    throw UsageError("the profile has no readout time, so --direction needs --readout");
  }
  if (options.direction) own->direction = *options.direction;
  return profile;
}

std::string_view NameOfDirection(const Profile& camera, const ShutterSimulation& simulation) {
  return simulation.alternating
             ? kAlternating
             : NameOf(camera.rolling_shutter.shutter.value_or(Shutter{}).direction);
}

std::string DescribeSimulation(const Profile& camera, const ShutterSimulation& simulation) {
  const std::optional<Shutter>& shutter = camera.rolling_shutter.shutter;
  if (!shutter) return "global, as the profile has no readout time (--readout gives one)";
  if (shutter->readout_ms == 0) return "global";
  return fmt::format("{:.4g} ms, {}, by the {} method", shutter->readout_ms,
                     NameOfDirection(camera, simulation), NameOf(simulation.method));
}

}  // namespace plumbline
