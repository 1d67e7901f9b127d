#include "plumbline/datasets/video/pixel_format.h"

#include <algorithm>
#include <bit>

namespace plumbline {

PixelTraits TraitsOf(AVPixelFormat format) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  const bool palette = (layout.flags & AV_PIX_FMT_FLAG_PAL) != 0;
  int depth = std::max(8, layout.comp[0].depth);
  if ((layout.flags & AV_PIX_FMT_FLAG_BAYER) != 0) depth = av_get_bits_per_pixel(&layout);
  return {.depth = depth,
          .colour = palette || layout.nb_components >= 3,
          .rgb = palette || (layout.flags & AV_PIX_FMT_FLAG_RGB) != 0,
          // Grey AVI files have a palette too, and are opaque.
          .alpha = !palette && (layout.flags & AV_PIX_FMT_FLAG_ALPHA) != 0,
          .chroma_shift_x = layout.log2_chroma_w,
          .chroma_shift_y = layout.log2_chroma_h};
}

FormatChange ChangeBetween(AVPixelFormat from, AVPixelFormat to) {
  const PixelTraits before = TraitsOf(from);
  const PixelTraits after = TraitsOf(to);
  const int coarser_x = before.colour ? after.chroma_shift_x - before.chroma_shift_x : 0;
  const int coarser_y = before.colour ? after.chroma_shift_y - before.chroma_shift_y : 0;
  return {.loses_colour = before.colour && !after.colour,
          .loses_alpha = before.alpha && !after.alpha,
          .bits_lost = std::max(0, before.depth - after.depth),
          .chroma_lost = std::max(0, coarser_x) + std::max(0, coarser_y),
          .between_rgb_and_yuv = before.rgb != after.rgb,
          .waste = std::max(0, after.depth - before.depth) + std::max(0, -coarser_x) +
                   std::max(0, -coarser_y) + (after.alpha && !before.alpha ? 1 : 0) +
                   (after.colour && !before.colour ? 1 : 0)};
}

AVPixelFormat NearestFormat(AVPixelFormat source, std::span<const AVPixelFormat> candidates) {
  return *std::ranges::min_element(candidates, {}, [&](AVPixelFormat candidate) {
    return std::pair(ChangeBetween(source, candidate), candidate != source);
  });
}

AVPixelFormat WithoutImpliedRange(AVPixelFormat format) {
  std::string name = av_get_pix_fmt_name(format);
  return name.starts_with("yuvj") ? av_get_pix_fmt(name.erase(3, 1).c_str()) : format;
}

bool IsPlainPlanar(AVPixelFormat format) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  const AVComponentDescriptor& first = layout.comp[0];
  constexpr uint64_t kPlain = AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA;
  const bool big_endian = std::endian::native == std::endian::big && first.depth > 8;
  return (layout.flags & ~kPlain) == (big_endian ? AV_PIX_FMT_FLAG_BE : 0) &&
         av_pix_fmt_count_planes(format) == layout.nb_components && first.shift == 0 &&
         first.depth >= 8 && first.step == (first.depth + 7) / 8;
}

}  // namespace plumbline
