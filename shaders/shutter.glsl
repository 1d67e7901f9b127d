// Gives a pinhole picture of one instant a rolling shutter. For GLSL 330 and ES 300; docs/shutter-post.md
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

// Each method supplies these.
void shutterSetTime(float time);
vec2 shutterTravel(vec2 texel);  // How far a texel's surface has moved by that time.
float nearnessAt(vec2 texel);    // Larger for what is in front.

ivec2 nearestTexel(vec2 texel) { return ivec2(clamp(texel + 0.5, vec2(0.0), vec2(pictureSize - 1))); }

float inverseDepthAt(vec2 texel) {
  return dot(inverseDepthFromStored, vec2(texelFetch(depth, nearestTexel(texel), 0).r, 1.0));
}

float timeAt(vec2 texel) {
  if (hasDisplacement) texel += texelFetch(displacement, nearestTexel(texel), 0).xy;
  return lineTime(texel) + timeOffset;
}

// An edge's anti-aliased fringe must travel with the surface in front, or it stays behind as a
// ghost. Define SHUTTER_ROUGH to save these lookups.
vec2 foremostNear(vec2 texel) {
  vec2 foremost = texel;
#ifndef SHUTTER_ROUGH
  const vec2 kAround[4] = vec2[4](vec2(2.0, 0.0), vec2(0.0, 2.0), vec2(1.0, 1.0), vec2(1.0, -1.0));
  float own = nearnessAt(texel), nearest = own;
  for (int i = 0; i < 4; ++i) {
    float ahead = nearnessAt(texel + kAround[i]), behind = nearnessAt(texel - kAround[i]);
    float nearer = max(ahead, behind);
    // A slanted plane is as much nearer on one side as it is farther on the other.
    if (nearer > nearest && ahead + behind - 2.0 * own > 0.03 * nearer) {
      foremost = ahead > behind ? texel + kAround[i] : texel - kAround[i];
      nearest = nearer;
    }
  }
#endif
  return foremost;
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
  vec2 surface = source, earlierSurface;
  do {
    hidden = source;
    earlierSurface = surface;
    surface = foremostNear(source);
    source = target - shutterTravel(surface);
  } while (++steps < 6 && distance(source, hidden) > 0.25);
  if (distance(source, hidden) < 1.0) return true;
  vec4 both = vec4(source, hidden);
  if (nearnessAt(earlierSurface) > nearnessAt(surface)) both = both.zwxy;
  source = both.xy;
  hidden = both.zw;
  return false;
}

// What is uncovered was never drawn. This blurs the background along the gap, which is as long as
// the difference in speed. Taps count if they move as the background does, the nearest ones most.
// Returns `colour` for a surface that was found.
vec4 shutterFill(bool isFound, vec4 colour, vec2 target, vec2 source, vec2 hidden) {
  vec4 sum = vec4(0.0);
  float total = 0.0;
  vec2 gap = source - hidden;
  float gapLength = max(length(gap), 1.0);
  for (int i = isFound ? 9 : 1; i <= 8; ++i) {
    vec2 tap = hidden + gap * float(i * i) / 64.0;
    float unlike = distance(shutterTravel(foremostNear(tap)), target - hidden) / gapLength;
    float weight = max(1.0 - 4.0 * unlike, 0.0) * exp2(-2.0 * float(i));
    sum += weight * texelFetch(picture, nearestTexel(tap), 0);
    total += weight;
  }
  return total > 0.0 ? sum / total : colour;
}
