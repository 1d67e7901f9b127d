#pragma once

#include "plumbline/camera/image.h"
#include "plumbline/undistort/mesh.h"
#include "plumbline/undistort/options.h"

namespace plumbline {

struct RemapJob {
  ConstImageView source;
  ImageView output;
  PlaneFormat format;
  Interpolation interpolation = Interpolation::kCubic;
};

// Resamples a plane at a mesh's positions. The views must have the mesh's sizes.
void Remap(const RemapJob& job, const Mesh& mesh, bool multithreaded);

// The SIMD target that Remap runs on here, such as "AVX2".
const char* RemapInstructionSet();

}  // namespace plumbline
