// The shutter's GLSL files, used as docs/shutter-post.md tells another renderer to.

#include "../gpu/gl_test.h"
#include "plumbline/gpu/program.h"

namespace plumbline {
namespace {

class ShutterGlsl : public GlTest {
 protected:
  static constexpr int kSide = 32;

  static Image Filled(const std::function<std::array<float, 4>(float x, float y)>& value) {
    Image image = AllocateImage({kSide, kSide}, 4, SampleType::kFloat);
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) image.Row<std::array<float, 4>>(y)[x] = value(x, y);
    }
    return image;
  }

  // A picture of its own coordinates, moving right by 8 texels a frame, is read in half a frame.
  static Image Roll(const Gl& gl, std::string_view version, std::string_view method) {
    const GlProgram program(gl, version,
                            {{GL_VERTEX_SHADER, {ShaderFile("cover.vert")}},
                             {GL_FRAGMENT_SHADER,
                              {ShaderFile("readout.glsl"), ShaderFile("shutter.glsl"),
                               ShaderFile(method), ShaderFile("shutter.frag")}}});
    gl.UseProgram(program.name());
    const auto bind = [&](const char* name, int unit, const Image& image) {
      gl.ActiveTexture(GL_TEXTURE0 + unit);
      gl.Uniform1i(program.Uniform(name), unit);
      return Upload(gl, image);
    };
    const GlTexture picture =
        bind("picture", 0, Filled([](float x, float y) { return std::array{x, y, 0.0F, 1.0F}; }));
    const GlTexture motion =
        bind("motion", 1, Filled([](float, float) { return std::array{-8.0F, 0.0F, 8.0F, 0.0F}; }));
    const GlTexture depth =
        bind("depth", 2, Filled([](float, float) { return std::array{0.5F, 0.0F, 0.0F, 0.0F}; }));
    const GlTexture result =
        bind("unused", 3, Filled([](float, float) { return std::array<float, 4>{}; }));
    gl.Uniform2i(program.Uniform("frameSize"), kSide, kSide);
    gl.Uniform2i(program.Uniform("pictureSize"), kSide, kSide);
    gl.Uniform1f(program.Uniform("readout"), 0.5F);
    gl.Uniform2f(program.Uniform("motionTimes"), -1, 1);
    gl.Uniform1i(program.Uniform("hasDepth"), 1);
    gl.Uniform2f(program.Uniform("inverseDepthFromStored"), 1, 0);
    gl.Uniform4f(program.Uniform("picturePinhole"), 16, 16, 15.5F, 15.5F);
    gl.Uniform2f(program.Uniform("startAndEndTimes"), -0.25F, 0.25F);
    for (const auto& [name, x] :
         {std::pair{"startFromPicture", -0.25F}, {"endFromPicture", 0.25F}}) {
      const std::array<float, 16> matrix = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1};
      gl.UniformMatrix4fv(program.Uniform(name), 1, GL_FALSE, matrix.data());
    }
    const GlFramebuffer framebuffer(gl);
    const GlVertexArray no_vertices(gl);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, result.name(), 0);
    gl.BindVertexArray(no_vertices.name());
    gl.Viewport(0, 0, kSide, kSide);
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
    return Download(gl, result, {kSide, kSide});
  }
};

TEST_F(ShutterGlsl, EachMethodWorksAloneInBothDialects) {
  context->Run([](const Gl& gl) {
    for (const char* version : {"330 core", "300 es"}) {
      if (version == std::string_view("300 es") && gl.VERSION_4_3 == 0) continue;
      for (const char* method : {"shutter_matrix.glsl", "shutter_velocity.glsl"}) {
        const Image rolled = Roll(gl, version, method);
        for (int y = 0; y < kSide; ++y) {
          EXPECT_NEAR(rolled.Row<float>(y)[ptrdiff_t{4} * 16], 16 - 4 * (y - 15.5) / kSide, 1e-3)
              << version << ' ' << method;
        }
      }
    }
  });
}

}  // namespace
}  // namespace plumbline
