#pragma once

#include "plumbline/undistort/mesh.h"
#include "plumbline/undistort/remap_job.h"

namespace plumbline {

// Each task warps this many whole rows, since memory is quickest to read along them.
inline constexpr int kStripRows = 16;

// Resamples a plane at a mesh's positions. The views must have the mesh's sizes.
void Remap(const RemapJob& job, const Mesh& mesh, bool multithreaded);

// The SIMD target that Remap runs on here, such as "AVX2".
const char* RemapInstructionSet();

}  // namespace plumbline
