#pragma once

#include <compare>
#include <span>

#include "plumbline/datasets/video/libav.h"

namespace plumbline {

// What a pixel format can hold, however it lays that out.
struct PixelTraits {
  int depth = 8;
  bool colour = true;
  bool rgb = false;
  bool alpha = false;
  int chroma_shift_x = 0;  // 1 where chroma has half the samples.
  int chroma_shift_y = 0;

  bool is_yuv() const { return colour && !rgb; }
};
PixelTraits TraitsOf(AVPixelFormat format);

// What a conversion costs, worst first, so that the lesser of two is the better conversion.
struct FormatChange {
  bool loses_colour = false;
  bool loses_alpha = false;
  int bits_lost = 0;
  int chroma_lost = 0;
  bool between_rgb_and_yuv = false;
  int waste = 0;  // Bits, chroma and channels that hold nothing new.

  bool loses_detail() const { return loses_colour || loses_alpha || bits_lost + chroma_lost > 0; }
  bool is_exact() const { return *this == FormatChange{}; }
  auto operator<=>(const FormatChange&) const = default;
};
FormatChange ChangeBetween(AVPixelFormat from, AVPixelFormat to);

AVPixelFormat NearestFormat(AVPixelFormat source, std::span<const AVPixelFormat> candidates);

// yuvj420p and its kin are old names for a format with a full range. This is that format.
AVPixelFormat WithoutImpliedRange(AVPixelFormat format);

// Each component is a plane of its own, in native byte order and the low bits of its samples.
bool IsPlainPlanar(AVPixelFormat format);

}  // namespace plumbline
