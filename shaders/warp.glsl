// One output sample of a warp. It follows lens.glsl, readout_motion.glsl and the program's
// constants: kDistorts, kTurns, kKeepsLens, and those of undistort/filter.h. Both cameras are given
// in their own texture's texels.

uniform Lens lens;
uniform vec2 idealFocal;
uniform vec2 idealCentre;
uniform sampler2D source;
uniform ivec2 lastTexel;  // The picture may not fill the texture.
uniform vec4 visible;     // Left, top, right, bottom: positions beyond them show nothing.
uniform vec4 empty;
uniform vec4 straightAlpha;  // 1 in the channel that is a straight alpha, if any.
uniform float maxValue;      // 0 for no limit.

// The ideal camera, where it keeps the real one's distortion.
Lens zoomedLens() {
  Lens zoomed = lens;
  zoomed.focal = idealFocal;
  zoomed.centre = idealCentre;
  return zoomed;
}

// `shrink` is in source texels per output texel, along each source axis.
bool findSource(vec2 texel, out vec2 position, out vec2 shrink) {
  bool found = true;
  vec3 ray;
  if (kDistorts) {
    found = lensUnproject(lens, texel, ray);
    if (kTurns) ray = middleFromLine(ray, texel);
    position = idealFocal * (ray.xy / ray.z) + idealCentre;
    found = (kKeepsLens ? lensProject(zoomedLens(), ray, position) : ray.z > 0.0) && found;
  } else {
    ray = vec3((texel - idealCentre) / idealFocal, 1.0);
    if (kKeepsLens) found = lensUnproject(zoomedLens(), texel, ray);
    found = (kTurns ? projectWhileTurning(lens, ray, position) : lensProject(lens, ray, position)) &&
            found;
  }
  mat2 slopes = kKeepsLens ? mat2(lens.focal.x, 0.0, 0.0, lens.focal.y)
                           : lensPixelSlopes(lens, ray.xy / ray.z);
  slopes *= mat2(1.0 / idealFocal.x, 0.0, 0.0, 1.0 / idealFocal.y);
  if (kDistorts) slopes = inverse(slopes);
  shrink = sqrt(slopes[0] * slopes[0] + slopes[1] * slopes[1]);
  return found && all(greaterThanEqual(position, visible.xy)) &&
         all(lessThanEqual(position, visible.zw));
}

float weight(float offset) {
  float t = abs(offset);
  if (kRadius == 2) {
    return t < 1.0 ? 1.0 + t * t * (1.5 * t - 2.5) : -0.5 * (t - 1.0) * (t - 2.0) * (t - 2.0);
  }
  // sinc(t) sinc(t / 3), by sin 3a = 3 sin a - 4 sin^3 a.
  float angle = max(1.04719755 * t, 1e-6);
  float sine = lensSinCos(angle).x;
  return sine * sine / (angle * angle) * (1.0 - 4.0 / 3.0 * sine * sine);
}

bool hasStraightAlpha() { return straightAlpha != vec4(0.0); }

// Texels are fetched one by one, since filtering hardware has only 8 bits of weight.
vec4 fetch(ivec2 texel) {
  vec4 value = texelFetch(source, texel, 0);
  if (hasStraightAlpha()) value *= mix(vec4(dot(value, straightAlpha)), vec4(1.0), straightAlpha);
  return value;
}

vec4 filterLinearly(vec2 position) {
  ivec2 first = ivec2(position);
  ivec2 last = min(first + 1, lastTexel);
  vec2 fraction = position - vec2(first);
  return mix(mix(fetch(first), fetch(ivec2(last.x, first.y)), fraction.x),
             mix(fetch(ivec2(first.x, last.y)), fetch(last), fraction.x), fraction.y);
}

vec4 filterWidely(vec2 position, vec2 shrink) {
  vec2 stretch = clamp(min(shrink, 1.0 + kStretchRamp * (shrink - kStretchOnset)), 1.0, kMaxStretch);
  vec2 reach = float(kRadius) * stretch;
  ivec2 first = max(ivec2(ceil(position - reach)), 0);
  ivec2 last = min(ivec2(position + reach), lastTexel);
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int x = first.x; x <= last.x; ++x) {
    float columnWeight = weight((float(x) - position.x) / stretch.x);
    for (int y = first.y; y <= last.y; ++y) {
      float tapWeight = columnWeight * weight((float(y) - position.y) / stretch.y);
      sum += tapWeight * fetch(ivec2(x, y));
      total += tapWeight;
    }
  }
  return sum / total;
}

vec4 warp(vec2 texel) {
  vec2 position, shrink;
  if (!findSource(texel, position, shrink)) return empty;
  position = clamp(position, vec2(0.0), vec2(lastTexel));
  vec4 value = kRadius == 1 ? filterLinearly(position) : filterWidely(position, shrink);
  if (hasStraightAlpha()) {
    float alpha = dot(value, straightAlpha);
    value *= mix(vec4(alpha > 1e-6 ? 1.0 / alpha : 0.0), vec4(1.0), straightAlpha);
  }
  return maxValue > 0.0 ? min(value, maxValue) : value;
}
