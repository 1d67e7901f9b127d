#pragma once

#include <memory>

#include "plumbline/camera/frame_source.h"
#include "plumbline/render/renderer.h"

namespace plumbline {

// A scene's frames as footage. Each is drawn when its brightness is read.
std::unique_ptr<FrameSource> OpenRenderedClip(Scene scene, const Profile& camera,
                                              const RenderOptions& options = {});

}  // namespace plumbline
