#include "plumbline/gpu/gl.h"

#include <string>

#include "plumbline/camera/error.h"

namespace plumbline {

Gl LoadGl(GLADloadfunc get_proc_address) {
  Gl gl{};
  // OpenGL ES ends at 3.2, so this refuses it too.
  if (plumbline_gladLoadGLContext(&gl, get_proc_address) < GLAD_MAKE_VERSION(3, 3)) {
    throw Error("no OpenGL context of version 3.3 or later is current; make one current first");
  }
  return gl;
}

void CheckGl(const Gl& gl, const char* doing) {
  const GLenum error = gl.GetError();
  if (error == GL_NO_ERROR) return;
  throw Error((error == GL_OUT_OF_MEMORY ? "the GPU ran out of memory"
                                         : "OpenGL gave error " + std::to_string(error)) +
              " while " + doing + "; use the CPU back end");
}

GLint GetInteger(const Gl& gl, GLenum name) {
  GLint value = 0;
  gl.GetIntegerv(name, &value);
  return value;
}

}  // namespace plumbline
