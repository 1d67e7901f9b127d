#include "plumbline/datasets/stills/jpeg.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <vector>

#include <fmt/core.h>
#include <jpeglib.h>
// After jpeglib.h, which it needs.
#include <jerror.h>

#include "plumbline/camera/error.h"

namespace plumbline {
namespace {

enum JfifDensityUnit : UINT8 { kAspectOnly, kPerInch, kPerCentimetre };

// Owns a libjpeg encoder or decoder, and turns its failures into exceptions.
template <class State>
class JpegSession : public State {
 public:
  explicit JpegSession(std::filesystem::path file) : State{}, file_(std::move(file)) {
    this->err = jpeg_std_error(&errors_);
    this->client_data = &escape_;
    errors_.error_exit = Escape;
    errors_.emit_message = EscapeIfPixelsAreLost;
  }
  JpegSession(const JpegSession&) = delete;
  JpegSession& operator=(const JpegSession&) = delete;
  ~JpegSession() { jpeg_destroy(common()); }

  // A failure jumps out of `calls`, which must therefore hold nothing with a destructor.
  template <class Calls>
  void Run(const Calls& calls) {
    if (setjmp(escape_) == 0) return calls();
    std::array<char, JMSG_LENGTH_MAX> cause{};
    errors_.format_message(common(), cause.data());
    throw Error(file_, this->is_decompressor != 0
                           ? fmt::format("not a readable JPEG ({}); check that it is complete",
                                         cause.data())
                           : fmt::format("cannot be a JPEG ({}); use .tif", cause.data()));
  }

 private:
  j_common_ptr common() { return reinterpret_cast<j_common_ptr>(static_cast<State*>(this)); }

  [[noreturn]] static void Escape(j_common_ptr state) {
    std::longjmp(*static_cast<std::jmp_buf*>(state->client_data), 1);
  }
  // libjpeg only warns of missing data, and paints it grey. Cameras earn its other warnings daily.
  static void EscapeIfPixelsAreLost(j_common_ptr state, int /*level*/) {
    const int code = state->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC) {
      Escape(state);
    }
  }

  std::filesystem::path file_;
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
};

// libjpeg moves planes in strips of whole blocks, so the last strip may overhang the picture.
class JpegRows {
 public:
  // Rows below the picture are `overhang`, or else repeat its last.
  explicit JpegRows(const Picture& picture, JSAMPROW overhang = nullptr) {
    for (const auto& [pixels, format] : picture.planes) {
      const int height = pixels.size.height;
      auto& rows =
          rows_.emplace_back(height + MAX_SAMP_FACTOR * DCTSIZE,
                             overhang != nullptr ? overhang : pixels.Row<JSAMPLE>(height - 1));
      for (int y = 0; y < height; ++y) rows[y] = pixels.Row<JSAMPLE>(y);
      steps_y_.push_back(format.grid.step_y);
    }
  }

  // Each plane's rows, from this row of the picture on.
  JSAMPIMAGE From(JDIMENSION y) {
    for (size_t plane = 0; plane < rows_.size(); ++plane) {
      strip_.at(plane) = &rows_[plane][y / steps_y_[plane]];
    }
    return strip_.data();
  }

 private:
  std::vector<std::vector<JSAMPROW>> rows_;
  std::vector<int> steps_y_;
  std::array<JSAMPARRAY, 3> strip_{};
};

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

// Anything else in the last block of a row would ring into the picture.
void RepeatRightEdge(ImageView plane) {
  const int width = plane.size.width;
  for (int y = 0; y < plane.size.height; ++y) {
    auto* const row = plane.Row<JSAMPLE>(y);
    std::fill_n(row + width, (DCTSIZE - width % DCTSIZE) % DCTSIZE, row[width - 1]);
  }
}

class JpegEncoder : public JpegSession<jpeg_compress_struct> {
 public:
  using JpegSession::JpegSession;

  std::string Encode(const Still& still, int quality) {
    JpegRows rows(still.picture);
    const auto* const profile = reinterpret_cast<const JOCTET*>(still.icc_profile.data());
    Run([&] {
      jpeg_create_compress(this);
      dest = &output_;
      Describe(still);
      jpeg_set_quality(this, quality, TRUE);
      jpeg_start_compress(this, TRUE);
      if (!still.icc_profile.empty())
        jpeg_write_icc_profile(this, profile, still.icc_profile.size());
      while (next_scanline < image_height) {
        if (still.is_ycbcr) {
          jpeg_write_raw_data(this, rows.From(next_scanline), max_v_samp_factor * DCTSIZE);
        } else {
          jpeg_write_scanlines(this, *rows.From(next_scanline), image_height - next_scanline);
        }
      }
      jpeg_finish_compress(this);
    });
    output_.bytes.resize(output_.bytes.size() - output_.free_in_buffer);
    return std::move(output_.bytes);
  }

 private:
  // jpeg_mem_dest leaves it unclear who frees what after a failure.
  struct Output : jpeg_destination_mgr {
    std::string bytes;

    Output()
        : jpeg_destination_mgr{nullptr, 0, [](j_compress_ptr state) { Grow(state); }, Grow,
                               [](j_compress_ptr) {}} {}
    static boolean Grow(j_compress_ptr state) {
      auto& self = *static_cast<Output*>(state->dest);
      self.free_in_buffer = 1 << 16;
      self.bytes.resize(self.bytes.size() + self.free_in_buffer);
      self.next_output_byte = reinterpret_cast<JOCTET*>(&*(self.bytes.end() - self.free_in_buffer));
      return TRUE;
    }
  };

  void Describe(const Still& still) {
    const std::vector<Plane>& planes = still.picture.planes;
    image_width = still.picture.size.width;
    image_height = still.picture.size.height;
    input_components = still.is_ycbcr ? 3 : planes.front().pixels.channels;
    in_color_space = still.is_ycbcr ? JCS_YCbCr : (input_components == 1 ? JCS_GRAYSCALE : JCS_RGB);
    jpeg_set_defaults(this);
    if (still.dots_per_inch || still.pixel_aspect != 1) {
      const auto density = [&](double scale) {
        return static_cast<UINT16>(
            std::lround(std::clamp(still.dots_per_inch.value_or(1000) * scale, 1.0, 6e4)));
      };
      density_unit = still.dots_per_inch ? kPerInch : kAspectOnly;
      X_density = density(1);
      Y_density = density(still.pixel_aspect);
    }
    if (!still.is_ycbcr) return;
    raw_data_in = TRUE;
    const int most_x = std::max(planes[1].format.grid.step_x, planes[2].format.grid.step_x);
    const int most_y = std::max(planes[1].format.grid.step_y, planes[2].format.grid.step_y);
    for (int index = 0; index < 3; ++index) {
      comp_info[index].h_samp_factor = most_x / planes[index].format.grid.step_x;
      comp_info[index].v_samp_factor = most_y / planes[index].format.grid.step_y;
      RepeatRightEdge(planes[index].pixels);
    }
  }

  Output output_;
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

std::string EncodeJpeg(const Still& still, const std::filesystem::path& file, int quality) {
  return JpegEncoder(file).Encode(still, quality);
}

}  // namespace plumbline
