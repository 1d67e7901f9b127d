#pragma once

// What decoding and encoding with libjpeg share.

#include <array>
#include <csetjmp>
#include <cstdio>
#include <vector>

#include <fmt/core.h>
#include <jpeglib.h>
// After jpeglib.h, which it needs.
#include <jerror.h>

#include "plumbline/camera/error.h"
#include "plumbline/datasets/picture.h"

namespace plumbline {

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

}  // namespace plumbline
