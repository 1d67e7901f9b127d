#include "plumbline/undistort/cpu/remap.h"

#include "plumbline/undistort/filter.h"
#include "plumbline/undistort/parallel.h"

// The kernels keep vectors in arrays, which rules out the targets whose vectors have no fixed size.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_WANT_AVX3_DL  // AVX-512 with VBMI.
#ifdef __clang_analyzer__
#define HWY_BROKEN_TARGETS (HWY_SSE4 | HWY_AVX2)  // The linter would only see the same code again.
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plumbline/undistort/cpu/remap.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// clang-format off: each builds on those before it.
#include "plumbline/undistort/cpu/vectors-inl.h"
#include "plumbline/undistort/cpu/run-inl.h"
#include "plumbline/undistort/cpu/store-inl.h"
#include "plumbline/undistort/cpu/filters-inl.h"
#include "plumbline/undistort/cpu/patch-inl.h"
#include "plumbline/undistort/cpu/general-inl.h"
#include "plumbline/undistort/cpu/readers-inl.h"
#include "plumbline/undistort/cpu/weigh-inl.h"
#include "plumbline/undistort/cpu/direct-inl.h"
#include "plumbline/undistort/cpu/tiles-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace plumbline::HWY_NAMESPACE {

#if HWY_TARGET <= HWY_AVX3_DL && HWY_STATIC_TARGET > HWY_AVX3
// Only one-byte pixels gain from VBMI, so the others' kernels are not compiled again.
void WarpStrip(const RemapJob& job, const Mesh& mesh, int top) {
  if (job.source.pixel_bytes() == 1) return TileWarper<uint8_t, 1>::WarpStrip(job, mesh, top);
  N_AVX3::WarpStrip(job, mesh, top);
}
#else
template <class Sample>
constexpr std::array kByChannels = {
    TileWarper<Sample, 1>::WarpStrip, TileWarper<Sample, 2>::WarpStrip,
    TileWarper<Sample, 3>::WarpStrip, TileWarper<Sample, 4>::WarpStrip};

void WarpStrip(const RemapJob& job, const Mesh& mesh, int top) {
  constexpr std::array kByType = {kByChannels<uint8_t>, kByChannels<uint16_t>, kByChannels<float>};
  kByType[static_cast<int>(job.source.type)][job.source.channels - 1](job, mesh, top);
}
#endif

const char* TargetName() { return hwy::TargetName(HWY_TARGET); }

}  // namespace plumbline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plumbline {

HWY_EXPORT(WarpStrip);
HWY_EXPORT(TargetName);

void Remap(const RemapJob& job, const Mesh& mesh, bool multithreaded) {
  ForEachIndex((job.output.size.height + kStripRows - 1) / kStripRows, multithreaded,
               [&](int strip) { HWY_DYNAMIC_DISPATCH(WarpStrip)(job, mesh, strip * kStripRows); });
}

const char* RemapInstructionSet() { return HWY_DYNAMIC_DISPATCH(TargetName)(); }

}  // namespace plumbline
#endif
