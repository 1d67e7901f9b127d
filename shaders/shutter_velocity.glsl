// Rolling shutter by motion vectors: each texel moves by its velocity times its line's time. It
// follows shutter.glsl.

// In texels, with y down: xy to where the surface was, and zw to where it will be. With only one
// of the two, store its opposite as the other.
uniform sampler2D motion;
uniform vec2 motionTimes;  // When it was and will be there, such as -1 and 1 frames.

vec2 motionWeights;

void shutterSetTime(float time) { motionWeights = parabolaWeights(time, motionTimes); }

vec2 shutterTravel(vec2 texel) { return mat2(texelFetch(motion, nearestTexel(texel), 0)) * motionWeights; }

// Without depth, what moves faster is taken to be in front. The constant hides noise in the vectors.
float nearnessAt(vec2 texel) {
  return hasDepth ? inverseDepthAt(texel) : 5.0 + length(shutterTravel(texel));
}
