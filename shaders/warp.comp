// Follows warp.glsl. Data-centre cards run fragment shaders on only a few of their cores.

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) writeonly uniform image2D result;
uniform ivec2 resultSize;

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(texel, resultSize))) imageStore(result, texel, warp(vec2(texel)));
}
