// How the camera turned while it read a frame: the twin of camera/readout_motion.h. It follows
// lens.glsl and the constants kMaxTurnTerms and kMaxPhase.

uniform int turnTermCount;
uniform vec3 turnTerms[kMaxTurnTerms];
uniform vec3 phaseFromPixel;  // Times (pixel, 1).

float readoutPhase(vec2 pixel) { return dot(phaseFromPixel, vec3(pixel, 1.0)); }

vec3 turnAt(float phase) {
  float x = clamp(phase / kMaxPhase, -1.0, 1.0);
  vec3 sum = vec3(0.0);
  vec3 previous = sum;
  for (int k = turnTermCount - 1; k >= 0; --k) {
    vec3 next = turnTerms[k] + 2.0 * x * sum - previous;
    previous = sum;
    sum = next;
  }
  return sum - x * previous;
}

vec3 turned(vec3 ray, vec3 gibbs) {
  return (1.0 - dot(gibbs, gibbs)) * ray + 2.0 * (cross(gibbs, ray) + dot(gibbs, ray) * gibbs);
}

vec3 middleFromLine(vec3 ray, vec2 pixel) { return turned(ray, turnAt(readoutPhase(pixel))); }

// The pixel that saw what lay along `middleRay` at the frame's timestamp.
bool projectWhileTurning(Lens lens, vec3 middleRay, out vec2 pixel) {
  bool found = lensProject(lens, middleRay, pixel);
  float phase = 0.0;
  float gap = readoutPhase(pixel);
  float stride = gap;
  for (int tries = 0; tries < 12 && found; ++tries) {
    phase += stride;
    found = lensProject(lens, turned(middleRay, -turnAt(phase)), pixel);
    float nextGap = readoutPhase(pixel) - phase;
    if (abs(nextGap) < 1e-5) return found;
    stride *= nextGap / (gap - nextGap);
    gap = nextGap;
  }
  return false;
}
