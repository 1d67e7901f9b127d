#pragma once

// OpenGL's functions and the owners of its names. Libraries keep this out of their public headers.

#include <utility>

#include <glad/gl.h>

namespace plumbline {

// One context's functions, as in gl.Clear(...). It must outlive every object made with it.
using Gl = GladGLContext;

// From the context that is current. Throws Error unless that is desktop OpenGL 3.3 or later.
Gl LoadGl(GLADloadfunc get_proc_address);

// Throws Error if OpenGL has recorded one.
void CheckGl(const Gl& gl, const char* doing);

GLint GetInteger(const Gl& gl, GLenum name);

// The one owner of a GL name. Its context must be current when it is made and destroyed.
template <auto kGenerate, auto kDelete>
class GlObject {
 public:
  explicit GlObject(const Gl& gl) : gl_(&gl) { (gl.*kGenerate)(1, &name_); }
  GlObject(GlObject&& other) noexcept : gl_(other.gl_), name_(std::exchange(other.name_, 0)) {}
  ~GlObject() { (gl_->*kDelete)(1, &name_); }

  GLuint name() const { return name_; }

 private:
  const Gl* gl_;
  GLuint name_ = 0;
};
using GlBuffer = GlObject<&Gl::GenBuffers, &Gl::DeleteBuffers>;
using GlFramebuffer = GlObject<&Gl::GenFramebuffers, &Gl::DeleteFramebuffers>;
using GlQuery = GlObject<&Gl::GenQueries, &Gl::DeleteQueries>;
using GlSampler = GlObject<&Gl::GenSamplers, &Gl::DeleteSamplers>;
using GlTexture = GlObject<&Gl::GenTextures, &Gl::DeleteTextures>;
using GlVertexArray = GlObject<&Gl::GenVertexArrays, &Gl::DeleteVertexArrays>;

}  // namespace plumbline
