// Throws the foremost texel of each block of seedSpacing x seedSpacing to where it is read, so that
// shutterFind knows what arrives there. It follows shutter.glsl and a method. Draw one point for
// each block, with a depth test, into an RG32F target of a texel for each block, cleared to -1.

flat out vec2 seed;

void main() {
  ivec2 blocks = (pictureSize + seedSpacing - 1) / seedSpacing;
  vec2 first = vec2(seedSpacing * ivec2(gl_VertexID % blocks.x, gl_VertexID / blocks.x));
  vec2 middle = first + 0.5 * float(seedSpacing - 1);
  shutterSetTime(timeAt(middle));
  float nearness = -1.0;
  int stride = max(seedSpacing / 4, 1);
  for (int i = 0; i < 16; ++i) {
    vec2 texel = first + vec2(stride * ivec2(i % 4, i / 4));
    float own = nearnessAt(texel);
    if (own > nearness) seed = texel;
    nearness = max(nearness, own);
  }
  // The line that reads it depends on where it has got to.
  vec2 arrival = middle + shutterTravel(seed);
  for (int i = 0; i < 3; ++i) {
    shutterSetTime(timeAt(arrival));
    arrival = middle + shutterTravel(seed);
  }
  vec2 place = clamp((arrival + 0.5) / vec2(blocks * seedSpacing), 0.0, 1.0);
  gl_Position = vec4(2.0 * place - 1.0, 0.999 / (1.0 + max(nearness, 0.0)), 1.0);
  gl_PointSize = 2.0;
}
