#include "plumbline/datasets/video_frame.h"

extern "C" {
#include <libswscale/swscale.h>
}

#include "plumbline/camera/error.h"

namespace plumbline {

AvFrame ConvertFrame(const AVFrame& frame, AVPixelFormat format) {
  AvFrame result = NewFrame();
  result->format = format;
  result->width = frame.width;
  result->height = frame.height;
  const std::unique_ptr<SwsContext, decltype(&sws_freeContext)> scaler(
      sws_getContext(frame.width, frame.height, static_cast<AVPixelFormat>(frame.format),
                     frame.width, frame.height, format, SWS_BICUBIC, nullptr, nullptr, nullptr),
      sws_freeContext);
  if (!scaler || av_frame_get_buffer(result.get(), 0) < 0) throw Error("unusable pixel format");
  sws_scale(scaler.get(), frame.data, frame.linesize, 0, frame.height, result->data,
            result->linesize);
  return result;
}

Image LumaOf(const std::shared_ptr<AVFrame>& frame) {
  const AVPixFmtDescriptor& layout =
      *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
  const AVComponentDescriptor& luma = layout.comp[0];
  const SampleType type = luma.depth > 8 ? SampleType::kUint16 : SampleType::kUint8;
  if ((layout.flags & ~(AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_ALPHA)) != 0 ||
      luma.step != BytesPerSample(type)) {
    return LumaOf(ConvertFrame(*frame, luma.depth > 8 ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8));
  }
  return {{reinterpret_cast<std::byte*>(frame->data[0]),
           {frame->width, frame->height},
           1,
           type,
           frame->linesize[0]},
          frame};
}

ImageView FieldOf(ImageView view, int parity) {
  view.data += parity * view.row_bytes;
  view.row_bytes *= 2;
  view.size.height = (view.size.height + 1 - parity) / 2;
  return view;
}

}  // namespace plumbline
