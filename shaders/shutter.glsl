// Gives a pinhole picture of one instant a rolling shutter. For GLSL 330 and ES 300; docs/render.md
// shows how to use it in your own renderer. A whole fragment shader is, after your #version:
//
//   readout.glsl, shutter.glsl, shutter_matrix.glsl or shutter_velocity.glsl, shutter.frag
//
// Texel (0, 0) is the centre of the top-left texel, and row 0 of every texture is its top.

uniform ivec2 pictureSize;  // It need not fill its textures.
uniform float timeOffset;   // Added to every line's time; average over it for motion blur.

uniform bool hasDepth;
uniform sampler2D depth;
uniform vec2 inverseDepthFromStored;  // 1 / z = x * stored + y, as in any perspective depth buffer.

uniform bool hasDisplacement;    // Without it there is no lens, and each texel is a pixel.
uniform sampler2D displacement;  // From each texel to its pixel in the distorted picture.

uniform int seedSpacing;  // In texels, or 0 for none. Then objects' leading edges may be cut off.
uniform sampler2D seeds;  // Drawn by shutter_seeds.vert.

// Each method supplies these two: the second is how far a texel's surface has moved by that time.
void shutterSetTime(float time);
vec2 shutterTravel(vec2 texel);

ivec2 nearestTexel(vec2 texel) { return clamp(ivec2(texel + 0.5), ivec2(0), pictureSize - 1); }

float inverseDepthAt(vec2 texel) {
  return dot(inverseDepthFromStored, vec2(texelFetch(depth, nearestTexel(texel), 0).r, 1.0));
}

// Without depth, what moves faster is taken to be in front.
float nearnessAt(vec2 texel) {
  return hasDepth ? inverseDepthAt(texel) : length(shutterTravel(texel));
}

float timeAt(vec2 texel) {
  if (hasDisplacement) texel += texelFetch(displacement, nearestTexel(texel), 0).xy;
  return lineTime(texel) + timeOffset;
}

// How much of each of two motion vectors, which lead to `times`, gives the travel by `time`. It is
// the parabola through both, so that curved paths stay curved.
vec2 parabolaWeights(float time, vec2 times) {
  return time * (time - times.yx) / (times * (times - times.yx));
}

// Finds the texel whose surface is at `target` when that is read. If it returns false, the picture
// hides that surface behind the one at `hidden`, and `source` is on what lies beside it.
bool shutterFind(vec2 target, out vec2 source, out vec2 hidden) {
  shutterSetTime(timeAt(target));
  vec2 seed = texelFetch(seeds, nearestTexel(target) / max(seedSpacing, 1), 0).xy;
  source = target - shutterTravel(seedSpacing > 0 && seed.x >= 0.0 ? seed : target);
  hidden = source + 1.0;
  // Fixed-point iteration, which at an uncovered edge jumps between the two surfaces.
  for (int i = 0; i < 8 && distance(source, hidden) > 0.1; ++i) {
    hidden = source;
    source = target - shutterTravel(source);
  }
  return distance(source, hidden) < 1.0;
}

// After shutterFind has failed: puts `source` on the farther of the two surfaces.
void shutterPreferBackground(inout vec2 source, inout vec2 hidden) {
  vec4 both = vec4(source, hidden);
  if (nearnessAt(source) > nearnessAt(hidden)) both = both.zwxy;
  source = both.xy;
  hidden = both.zw;
}
