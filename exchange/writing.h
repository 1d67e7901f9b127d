#pragma once

// What the formats' writers share.

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plumbline/exchange/export.h"

namespace plumbline {

// A file being written.
struct Writing {
  Profile profile;  // With a lens that the format holds.
  const ExportOptions& options;
  std::string_view label;
  Exported result;

  const Pinhole& pinhole() const { return profile.lens.pinhole(); }
  const Distortion& distortion() const { return profile.lens.distortion(); }
  bool is_fisheye() const { return std::holds_alternative<Fisheye>(distortion()); }
  bool has_rolling_shutter() const {
    return profile.rolling_shutter.shutter && profile.rolling_shutter.shutter->readout_ms > 0;
  }
  // How much later a pixel is read than the one to its left, and the one above. 0 if not known.
  Eigen::Vector2d SecondsPerPixel() const;

  // The ideal camera that the caller asked for, or else this one.
  IdealCamera Frame(Framing otherwise);

  void Note(std::string note) { result.notes.push_back(std::move(note)); }
  // For a format with no place for the readout: when each line is read, in the tool's coordinates.
  // Those are `origin + step * pixel`, in `unit`.
  void NoteReadout(const Pixel& origin = {0, 0}, const Pixel& step = {1, 1},
                   std::string_view unit = "pixels");
  // For a tool whose fisheye starts from the plane z = 1, as OpenCV's does.
  void NoteRaysPastRightAngle();
};

inline Pixel MiddlePixel(ImageSize size) { return Pixel(size.width - 1, size.height - 1) / 2; }

// With every digit, and always a point: YAML 1.1 takes 1e-05 for text, and GLSL takes 1 for an int.
std::string Decimal(double value);
std::string Decimals(std::span<const double> values, std::string_view separator = ", ");
inline std::string Decimals(std::initializer_list<double> values) {
  return Decimals(std::span(values), ", ");
}

// 0 if the model has none of that name.
double CoefficientOf(const Distortion& distortion, std::string_view name);
// A fisheye's four; or k1, k2, p1, p2, k3, and then k4 to k6 if any is set.
std::vector<double> OpenCvCoefficients(const Distortion& distortion);
std::vector<double> CameraMatrix(const Pinhole& pinhole);

}  // namespace plumbline
