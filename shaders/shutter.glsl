// Gives a pinhole picture of one instant a rolling shutter. For GLSL 330 and ES 300; docs/render.md
// shows how to use it in your own renderer. A whole fragment shader is, after your #version:
//
//   readout.glsl, shutter.glsl, shutter_matrix.glsl or shutter_velocity.glsl, shutter.frag
//
// Texel (0, 0) is the centre of the top-left texel, and row 0 of every texture is its top.

uniform sampler2D picture;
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

ivec2 nearestTexel(vec2 texel) { return ivec2(clamp(texel + 0.5, vec2(0.0), vec2(pictureSize - 1))); }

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

// Finds the texel whose surface is at `target` at that time. If it returns false, that surface is
// behind the one at `hidden`, and `source` is on what lies beside it.
bool shutterFind(vec2 target, float time, out vec2 source, out vec2 hidden) {
  shutterSetTime(time);
  vec2 seed = texelFetch(seeds, nearestTexel(target) / max(seedSpacing, 1), 0).xy;
  source = target - shutterTravel(seedSpacing > 0 && seed.x >= 0.0 ? seed : target);
  // Fixed-point iteration, which at an uncovered edge jumps between the two surfaces.
  int steps = 0;
  do {
    hidden = source;
    source = target - shutterTravel(source);
  } while (++steps < 8 && distance(source, hidden) > 0.25);
  if (distance(source, hidden) < 1.0) return true;
  vec4 both = vec4(source, hidden);
  if (nearnessAt(source) > nearnessAt(hidden)) both = both.zwxy;
  source = both.xy;
  hidden = both.zw;
  return false;
}

// What is uncovered was never drawn. This blurs the background along the gap, which is as long as
// the difference in speed, and weighs each tap by how nearly it moves as the background does.
// Returns `colour` for a surface that was found.
vec4 shutterFill(bool isFound, vec4 colour, vec2 target, vec2 source, vec2 hidden) {
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int i = isFound ? 8 : 0; i < 8; ++i) {
    vec2 tap = mix(hidden, source, float(i + 1) / 6.0);
    float unlike = distance(shutterTravel(tap), target - hidden) / distance(source, hidden);
    float weight = max(1.0 - 2.0 * unlike, 0.0);
    sum += weight * texelFetch(picture, nearestTexel(tap), 0);
    total += weight;
  }
  return total > 0.0 ? sum / total : colour;
}
