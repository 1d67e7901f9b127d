#include <algorithm>
#include <cstdlib>
#include <span>
#include <vector>

#include "plumbline/datasets/stills/jpeg.h"
#include "plumbline/datasets/stills/libjpeg.h"

namespace plumbline {
namespace {

class JpegDecoder : public JpegSession<jpeg_decompress_struct> {
 public:
  JpegDecoder(std::string_view bytes, const std::filesystem::path& file) : JpegSession(file) {
    Run([&] {
      jpeg_create_decompress(this);
      jpeg_mem_src(this, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
      jpeg_save_markers(this, JPEG_APP0 + 2, 0xFFFF);  // The ICC profile.
      jpeg_read_header(this, TRUE);
    });
    CheckImageSize(size(), file);
    if (num_components == 4) throw Error(file, "is a CMYK JPEG; save it as RGB");
  }

  ImageSize size() const { return {static_cast<int>(image_width), static_cast<int>(image_height)}; }

  std::string ReadIccProfile() {
    JOCTET* bytes = nullptr;
    unsigned int count = 0;
    Run([&] { jpeg_read_icc_profile(this, &bytes, &count); });
    const std::unique_ptr<JOCTET, decltype(&std::free)> owner(bytes, std::free);
    return {bytes, bytes + count};
  }

  // Full-size luma with chroma at a whole fraction of it, as cameras write.
  bool HasPlainYCbCr() const {
    return jpeg_color_space == JCS_YCbCr && comp_info[0].h_samp_factor == max_h_samp_factor &&
           comp_info[0].v_samp_factor == max_v_samp_factor &&
           std::ranges::all_of(std::span(comp_info, 3), [&](const jpeg_component_info& plane) {
             return max_h_samp_factor % plane.h_samp_factor == 0 &&
                    max_v_samp_factor % plane.v_samp_factor == 0;
           });
  }

  Picture ReadYCbCr() {
    Picture picture{size()};
    for (const jpeg_component_info& plane : std::span(comp_info, 3)) {
      const int step_x = max_h_samp_factor / plane.h_samp_factor;
      const int step_y = max_v_samp_factor / plane.v_samp_factor;
      picture.AddPlane(
          {static_cast<int>(plane.downsampled_width), static_cast<int>(plane.downsampled_height)},
          1, SampleType::kUint8,
          {.grid = {step_x, step_y, (step_x - 1) / 2.0, (step_y - 1) / 2.0},
           .empty = {picture.planes.empty() ? 0.0F : CENTERJSAMPLE}});
    }
    std::vector<JSAMPLE> overhang(picture.planes.front().pixels.row_bytes);
    JpegRows rows(picture, overhang.data());
    raw_data_out = TRUE;
    Run([&] {
      jpeg_start_decompress(this);
      while (output_scanline < output_height) {
        jpeg_read_raw_data(this, rows.From(output_scanline), max_v_samp_factor * DCTSIZE);
      }
    });
    return picture;
  }

  Picture ReadInterleaved(int channels) {
    out_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    Picture picture{size()};
    picture.AddPlane(size(), channels, SampleType::kUint8, {});
    JpegRows rows(picture);
    Run([&] {
      jpeg_start_decompress(this);
      while (output_scanline < output_height) {
        jpeg_read_scanlines(this, *rows.From(output_scanline), output_height - output_scanline);
      }
    });
    return picture;
  }
};

}  // namespace

Still DecodeJpeg(std::string_view bytes, const std::filesystem::path& file, JpegLayout layout) {
  JpegDecoder decoder(bytes, file);
  Still still{.is_ycbcr = layout == JpegLayout::kYCbCr && decoder.HasPlainYCbCr(),
              .icc_profile = decoder.ReadIccProfile()};
  if (decoder.X_density > 0 && decoder.Y_density > 0) {
    still.pixel_aspect = 1.0 * decoder.Y_density / decoder.X_density;
    if (decoder.density_unit == kPerInch) still.dots_per_inch = decoder.X_density;
    if (decoder.density_unit == kPerCentimetre) still.dots_per_inch = 2.54 * decoder.X_density;
  }
  const bool grey = layout == JpegLayout::kLuma || decoder.num_components == 1;
  still.picture = still.is_ycbcr ? decoder.ReadYCbCr() : decoder.ReadInterleaved(grey ? 1 : 3);
  return still;
}

}  // namespace plumbline
