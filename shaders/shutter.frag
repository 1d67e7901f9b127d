// The rolling picture, still undistorted. It follows shutter.glsl and a method. Define
// SHUTTER_CUBIC for Catmull-Rom in place of bilinear filtering.

uniform int extraSamples;  // Each pass is divided by 1 more than this, so that they can be added.

out vec4 colour;

vec4 fetch(vec2 texel) { return texelFetch(picture, nearestTexel(texel), 0); }

vec4 pictureAt(vec2 position) {
  vec2 first = floor(position), t = position - first;
#ifdef SHUTTER_CUBIC
  vec2 u = 1.0 - t;
  vec2 weights[4] = vec2[4](-0.5 * t * u * u, 1.0 + t * t * (1.5 * t - 2.5),
                            1.0 + u * u * (1.5 * u - 2.5), -0.5 * u * t * t);
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 16; ++i) {
    sum += weights[i % 4].x * weights[i / 4].y * fetch(first + vec2(i % 4 - 1, i / 4 - 1));
  }
  return sum;
#else
  return mix(mix(fetch(first), fetch(first + vec2(1.0, 0.0)), t.x),
             mix(fetch(first + vec2(0.0, 1.0)), fetch(first + 1.0), t.x), t.y);
#endif
}

void main() {
  vec2 target = floor(gl_FragCoord.xy), source, hidden;
  bool isFound = shutterFind(target, timeAt(target), source, hidden);
  colour = shutterFill(isFound, pictureAt(source), target, source, hidden);
  // Beyond the picture there is nothing to show.
  vec2 beyond = max(-source, source - vec2(pictureSize - 1));
  if (max(beyond.x, beyond.y) > 0.5) colour = vec4(0.0);
  colour /= float(1 + extraSamples);
}
