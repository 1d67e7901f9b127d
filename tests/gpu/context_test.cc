#include <gmock/gmock.h>

#include "gl_test.h"
#include "plumbline/gpu/program.h"

namespace plumbline {
namespace {

TEST(Renderers, AreToldFromSoftwareOnes) {
  EXPECT_TRUE(IsSoftwareRenderer("llvmpipe (LLVM 15.0.6, 256 bits)"));
  EXPECT_TRUE(IsSoftwareRenderer("D3D12 (Microsoft Basic Render Driver)"));
  EXPECT_FALSE(IsSoftwareRenderer("AMD Radeon RX 6800 (navi21, LLVM 15.0.6, DRM 3.49)"));
}

TEST_F(GlTest, HardwareOnlyNeverGivesASoftwareDriver) {
  constexpr auto kHardwareOnly = HeadlessContext::Drivers::kHardwareOnly;
  if (IsSoftwareRenderer(context->renderer())) {
    EXPECT_THROW(HeadlessContext{kHardwareOnly}, Error);
  } else {
    EXPECT_EQ(HeadlessContext(kHardwareOnly).renderer(), context->renderer());
  }
}

TEST_F(GlTest, PassesOnTheCompilersMessageAndGoesOn) {
  const auto compile = [](const Gl& gl) {
    const GlProgram program(gl, "330 core", {{GL_VERTEX_SHADER, {"void main() { nonsense; }"}}});
  };
  EXPECT_THAT([&] { context->Run(compile); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("nonsense")));
  context->Run([](const Gl& gl) { EXPECT_EQ(gl.GetError(), GL_NO_ERROR); });
}

}  // namespace
}  // namespace plumbline
