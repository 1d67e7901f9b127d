#include "plumbline/render/rendered_clip.h"

#include <utility>

namespace plumbline {
namespace {

// With BT.709's weights.
Image Brightness(const Image& rgb) {
  Image luma = AllocateImage(rgb.size, 1, SampleType::kUint16);
  for (int y = 0; y < rgb.size.height; ++y) {
    const uint16_t* from = rgb.Row<uint16_t>(y);
    for (int x = 0; x < rgb.size.width; ++x, from += 3) {
      luma.Row<uint16_t>(y)[x] =
          static_cast<uint16_t>((54 * from[0] + 183 * from[1] + 19 * from[2]) / 256);
    }
  }
  return luma;
}

class RenderedClip : public FrameSource {
 public:
  RenderedClip(Scene scene, Profile camera, const RenderOptions& options)
      : renderer_(std::make_shared<Renderer>(std::move(scene))),
        camera_(std::move(camera)),
        options_(options) {
    options_.type = SampleType::kUint16;
  }

  std::optional<Frame> Next() override {
    if (next_ == renderer_->scene().FrameCount()) return std::nullopt;
    const int index = next_++;
    return Frame{.index = index,
                 .clip = 0,
                 .time_s = index / renderer_->scene().frame_rate_hz,
                 .source = "render",
                 .read_luma = [renderer = renderer_, camera = camera_, options = options_, index] {
                   return Luma{Brightness(renderer->Render(camera, index, options).colour),
                               camera.image_size};
                 }};
  }
  void Rewind() override { next_ = 0; }
  std::optional<int> ExpectedFrames() const override { return renderer_->scene().FrameCount(); }

 private:
  std::shared_ptr<Renderer> renderer_;  // Frames may outlive their source.
  Profile camera_;
  RenderOptions options_;
  int next_ = 0;
};

}  // namespace

std::unique_ptr<FrameSource> OpenRenderedClip(Scene scene, const Profile& camera,
                                              const RenderOptions& options) {
  return std::make_unique<RenderedClip>(std::move(scene), camera, options);
}

}  // namespace plumbline
