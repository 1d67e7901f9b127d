#include "plumbline/render/exposure.h"

#include <cstring>

#include <fmt/core.h>

#include "plumbline/camera/error.h"

namespace plumbline {

void RequireWithin(std::string_view name, double value, double lowest, double highest) {
  if (value >= lowest && value <= highest) return;
  throw Error(
      fmt::format("{} is {:g}; it must be between {:g} and {:g}", name, value, lowest, highest));
}

std::vector<Exposure> PlanSweeps(const Profile& camera, const ShutterSimulation& options,
                                 double default_exposure_ms) {
  constexpr double kLongestMs = 1e4;
  const double exposure_ms = options.exposure_ms.value_or(default_exposure_ms);
  const Exposure exposure = ExposureOf(camera, 1e-3 * exposure_ms);
  RequireWithin("the exposure in ms", exposure_ms, 0, kLongestMs);
  RequireWithin("the readout in ms", exposure.shutter.readout_ms, 0, kLongestMs);
  if (!IsSupported(camera.image_size)) throw Error("the camera's picture is empty or too large");
  if (!options.alternating) return {exposure};
  std::vector sweeps(2, exposure);
  sweeps.front().shutter.direction = ReadoutDirection::kTopToBottom;
  sweeps.back().shutter.direction = ReadoutDirection::kBottomToTop;
  return sweeps;
}

void CopyOddRows(ConstImageView from, ImageView to, int first_row) {
  for (int y = first_row % 2 == 0 ? 1 : 0; y < to.size.height; y += 2) {
    std::memcpy(to.Row<std::byte>(y), from.Row<std::byte>(y),
                static_cast<size_t>(to.size.width) * to.pixel_bytes());
  }
}

}  // namespace plumbline
