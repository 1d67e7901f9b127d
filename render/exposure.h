#pragma once

#include <cmath>
#include <string_view>
#include <vector>

#include "plumbline/camera/profile.h"
#include "plumbline/render/options.h"

namespace plumbline {

// When a frame gathers its light, in seconds from its timestamp.
struct Exposure {
  ImageSize size;
  Shutter shutter;
  double open_s = 0;  // Centred on each line's time.

  bool is_by_rows() const { return shutter.direction <= ReadoutDirection::kBottomToTop; }
  int line_count() const { return is_by_rows() ? size.height : size.width; }
  double readout_s() const { return 1e-3 * shutter.readout_ms; }
  // The last line's time; the first line's is its opposite.
  double end_s() const { return std::abs(shutter.DelaySeconds(size, Pixel::Zero())); }
  // Light is gathered from this long before the timestamp until this long after.
  double reach_s() const { return (readout_s() + open_s) / 2; }
};

// A profile with no readout has a global shutter.
inline Exposure ExposureOf(const Profile& camera, double open_s = 0) {
  return {camera.image_size, camera.rolling_shutter.OrGlobal(), open_s};
}

// One sweep over the sensor; or, for an alternating readout, that of the even rows and that of the
// odd ones. Throws Error for times that are out of range.
std::vector<Exposure> PlanSweeps(const Profile& camera, const ShutterSimulation& options,
                                 double default_exposure_ms = 0);
// Weaves the second sweep's picture into the first's. Both begin at the frame's row `first_row`.
void CopyOddRows(ConstImageView from, ImageView to, int first_row = 0);

// Throws an Error that names a number which is out of range, or NaN.
void RequireWithin(std::string_view name, double value, double lowest, double highest);

}  // namespace plumbline
