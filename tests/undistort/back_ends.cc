#include "back_ends.h"

#include <map>

#include <hwy/targets.h>

#include "plumbline/camera/error.h"
#include "plumbline/undistort/cpu/remap.h"

namespace plumbline {
namespace {

// Those that both the build and the processor have.
const std::map<std::string, int64_t>& SimdTargets() {
  static const auto targets = [] {
    std::map<std::string, int64_t> found;
    for (int64_t rest = hwy::SupportedTargets(); rest != 0; rest &= rest - 1) {
      const int64_t target = rest & -rest;
      hwy::SetSupportedTargetsForTest(target);
      found.emplace(RemapInstructionSet(), target);
    }
    hwy::SetSupportedTargetsForTest(0);
    return found;
  }();
  return targets;
}

std::vector<std::string> BackEndNames() {
  std::vector<std::string> names = {"OpenGL"};
  for (const auto& [name, target] : SimdTargets()) names.push_back(name);
  return names;
}

}  // namespace

void EveryBackEnd::SetUp() {
  if (GetParam() != "OpenGL") {
    hwy::SetSupportedTargetsForTest(SimdTargets().at(GetParam()));
    ASSERT_EQ(RemapInstructionSet(), GetParam());
    return;
  }
  try {
    MakeWarp({{8, 8}}, {});
  } catch (const Error& error) {
    if (!std::string_view(error.what()).starts_with("no OpenGL")) throw;
    GTEST_SKIP() << error.what();
  }
}

void EveryBackEnd::TearDown() { hwy::SetSupportedTargetsForTest(0); }

Warp EveryBackEnd::MakeWarp(const Profile& profile, WarpOptions options) {
  options.backend = GetParam() == "OpenGL" ? Backend::kGpu : Backend::kCpu;
  return Warp(profile, options);
}

Image EveryBackEnd::Apply(const Warp& warp, ConstImageView source, const PlaneFormat& format,
                          const ReadoutMotion& motion) {
  Image output = AllocateImage(warp.output_size(), source.channels, source.type);
  warp.Apply(source, output, format, motion);
  return output;
}

Image EveryBackEnd::SourcePositions(const Profile& profile, WarpOptions options,
                                    const ReadoutMotion& motion) {
  options.interpolation = Interpolation::kLinear;
  const Warp warp = MakeWarp(profile, options);
  const Image positions = Paint(warp.source_size(), 2, SampleType::kFloat,
                                [](int x, int y, int channel) { return channel == 0 ? x : y; });
  return Apply(warp, positions, {.empty = {kNowhere, kNowhere}}, motion);
}

INSTANTIATE_TEST_SUITE_P(Warp, EveryBackEnd, testing::ValuesIn(BackEndNames()),
                         [](const auto& test) { return test.param; });

}  // namespace plumbline
