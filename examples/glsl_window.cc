// Shows a chequered wall through an exported camera, in a bare GLFW program.
//   plumbline convert lens.json --to glsl -o camera.glsl
//   glsl_window camera.glsl [first-frame.pgm]

#include <array>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>

#define GL_GLEXT_PROTOTYPES  // Enough on Linux; elsewhere, use a loader such as glad.
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>

namespace {

constexpr const char* kCover = R"(
out vec2 place;  // From (0, 0) at the top left to (1, 1).
void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.0, 1.0);
})";

// It follows the exported file. The wall slides past, so the shutter skews it.
constexpr const char* kWall = R"(
uniform float seconds;
in vec2 place;
out vec4 colour;
void main() {
  vec2 pixel = place * kCameraSize - 0.5;
  vec3 ray;
  bool seen = cameraUnproject(pixel, ray) && ray.z > 0.0;
  vec2 squares = floor(8.0 * ray.xy / ray.z + vec2(4.0 * (seconds + cameraLineTime(pixel)), 0.0));
  colour = vec4(vec3(seen ? 0.2 + 0.6 * mod(squares.x + squares.y, 2.0) : 0.0), 1.0);
})";

void Attach(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const std::array texts = {"#version 330 core\n", source.c_str()};
  glShaderSource(shader, texts.size(), texts.data(), nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 2000> log = {};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  if (compiled == 0) throw std::runtime_error(log.data());
  glAttachShader(program, shader);
}

void SaveFrame(const char* file, int width, int height) {
  std::ofstream out(file, std::ios::binary);
  out << "P5 " << width << ' ' << height << " 255\n";
  std::string row(width, '\0');
  for (int y = height - 1; y >= 0; --y) {
    glReadPixels(0, y, width, 1, GL_RED, GL_UNSIGNED_BYTE, row.data());
    out << row;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::stringstream camera;
  if (argc < 2 || !(camera << std::ifstream(argv[1]).rdbuf())) {
    throw std::runtime_error("usage: glsl_window CAMERA.glsl [FIRST-FRAME.pgm]");
  }
  glfwInit();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* const window = glfwCreateWindow(640, 360, "Through the lens", nullptr, nullptr);
  if (window == nullptr) throw std::runtime_error("no display with OpenGL 3.3");
  glfwMakeContextCurrent(window);

  const GLuint program = glCreateProgram();
  Attach(program, GL_VERTEX_SHADER, kCover);
  Attach(program, GL_FRAGMENT_SHADER, camera.str() + kWall);
  glLinkProgram(program);
  glUseProgram(program);
  GLuint no_vertices = 0;
  glGenVertexArrays(1, &no_vertices);
  glBindVertexArray(no_vertices);

  for (double seconds = 0; glfwWindowShouldClose(window) == 0; seconds = glfwGetTime()) {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    glViewport(0, 0, width, height);
    glUniform1f(glGetUniformLocation(program, "seconds"), static_cast<float>(seconds));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (argc > 2) {
      SaveFrame(argv[2], width, height);
      break;
    }
    glfwSwapBuffers(window);
    glfwPollEvents();
  }
  glfwTerminate();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
