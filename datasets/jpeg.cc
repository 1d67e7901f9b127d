#include "plumbline/datasets/jpeg.h"

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <fmt/core.h>
#include <jpeglib.h>
// After jpeglib.h, which it needs.
#include <jerror.h>

#include "plumbline/camera/error.h"
#include "plumbline/datasets/image_file.h"

namespace plumbline {
namespace {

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
                           ? fmt::format("damaged or cut short ({}); copy it again", cause.data())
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

std::vector<JSAMPROW> RowPointers(ConstImageView view) {
  std::vector<JSAMPROW> rows(view.size.height);
  // libjpeg has no pointer to constant rows.
  for (int y = 0; y < view.size.height; ++y) rows[y] = const_cast<JSAMPROW>(view.Row<JSAMPLE>(y));
  return rows;
}

class JpegDecoder : public JpegSession<jpeg_decompress_struct> {
 public:
  JpegDecoder(std::string_view bytes, const std::filesystem::path& file) : JpegSession(file) {
    Run([&] {
      jpeg_create_decompress(this);
      jpeg_mem_src(this, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
      jpeg_read_header(this, TRUE);
    });
    if (!IsSupported(size())) throw Error(file, "has over 500 million pixels; use a smaller image");
  }

  ImageSize size() const { return {static_cast<int>(image_width), static_cast<int>(image_height)}; }

  Image ReadInterleaved(int channels) {
    out_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    Image image = AllocateImage(size(), channels, SampleType::kUint8);
    std::vector<JSAMPROW> rows = RowPointers(image);
    Run([&] {
      jpeg_start_decompress(this);
      while (output_scanline < output_height) {
        jpeg_read_scanlines(this, &rows[output_scanline], output_height - output_scanline);
      }
    });
    return image;
  }
};

class JpegEncoder : public JpegSession<jpeg_compress_struct> {
 public:
  JpegEncoder(ImageSize size, int channels, int quality) : JpegSession("the picture") {
    Run([&] {
      jpeg_create_compress(this);
      jpeg_mem_dest(this, &bytes_, &byte_count_);
      image_width = size.width;
      image_height = size.height;
      input_components = channels;
      in_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
      jpeg_set_defaults(this);
      jpeg_set_quality(this, quality, TRUE);
    });
  }
  ~JpegEncoder() { std::free(bytes_); }

  std::string Finish() {
    Run([&] { jpeg_finish_compress(this); });
    return {reinterpret_cast<const char*>(bytes_), byte_count_};
  }

 private:
  unsigned char* bytes_ = nullptr;
  unsigned long byte_count_ = 0;
};

}  // namespace

Image DecodeJpegLuma(std::string_view bytes, const std::filesystem::path& file) {
  return JpegDecoder(bytes, file).ReadInterleaved(1);
}

std::string EncodeJpeg(ConstImageView image, int quality) {
  if (image.type != SampleType::kUint8) throw Error("a JPEG holds 8-bit samples only");
  JpegEncoder encoder(image.size, image.channels, quality);
  std::vector<JSAMPROW> rows = RowPointers(image);
  encoder.Run([&] {
    jpeg_start_compress(&encoder, TRUE);
    jpeg_write_scanlines(&encoder, rows.data(), rows.size());
  });
  return encoder.Finish();
}

}  // namespace plumbline
