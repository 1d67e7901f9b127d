#include <algorithm>
#include <cmath>
#include <vector>

#include "plumbline/datasets/stills/jpeg.h"
#include "plumbline/datasets/stills/libjpeg.h"

namespace plumbline {
namespace {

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

std::string EncodeJpeg(const Still& still, const std::filesystem::path& file, int quality) {
  return JpegEncoder(file).Encode(still, quality);
}

}  // namespace plumbline
