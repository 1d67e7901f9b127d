#include "plumbline/render/renderer.h"

#include <utility>

#include "plumbline/gpu/headless_context.h"
#include "plumbline/render/gl/sensor.h"

namespace plumbline {

class Renderer::State {
 public:
  explicit State(Scene filmed) : scene(std::move(filmed)) {
    RequireWithin("the frame rate", scene.frame_rate_hz, 1e-3, 1e6);
    RequireWithin("near_m", scene.near_m, 1e-6, 1e6);
    context.Run([&](const Gl& gl) { sensor.emplace(gl, scene); });
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    context.Run([&](const Gl&) { sensor.reset(); });
  }

  const Scene scene;
  HeadlessContext context;
  std::optional<Sensor> sensor;
};

Renderer::Renderer(Scene scene) : state_(std::make_unique<State>(std::move(scene))) {}
Renderer::~Renderer() = default;

const Scene& Renderer::scene() const { return state_->scene; }
const std::string& Renderer::device() const { return state_->context.renderer(); }

RenderedFrame Renderer::Render(const Profile& camera, int frame, const RenderOptions& options) {
  RequireWithin("supersampling", options.supersampling, 1, kMaxSupersampling);
  RequireWithin("the number of slices", options.slices.value_or(2), 2, kMaxSlices);
  RequireWithin("noise", options.noise, 0, 255);
  std::vector<RenderedFrame> sweeps;
  for (const Exposure& exposure : PlanSweeps(camera, options.shutter, scene().exposure_ms)) {
    state_->context.Run([&](const Gl&) {
      sweeps.push_back(state_->sensor->Capture(camera.lens, exposure, frame, options));
    });
  }
  if (options.shutter.alternating) {
    for (const auto layer : {&RenderedFrame::colour, &RenderedFrame::depth, &RenderedFrame::normals,
                             &RenderedFrame::motion}) {
      CopyOddRows(sweeps.back().*layer, sweeps.front().*layer);
    }
  }
  return sweeps.front();
}

}  // namespace plumbline
