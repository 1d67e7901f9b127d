// From the light that a tile's pixels have gathered to their values: sensor noise, and then gamma.
// It follows the constants kHasNoise and kHasGamma.

uniform sampler2D light;  // Multiplied by its alpha, which is the sum of its weights.
uniform vec2 tileOrigin;
uniform float noise;  // Its standard deviation at middle grey, in linear light.
uniform ivec2 seedAndFrame;

out vec4 colour;

// pcg4d (Jarzynski and Olano 2020), as numbers between 0 and 1.
vec4 random(uvec4 v) {
  v = v * 1664525u + 1013904223u;
  for (int i = 0; i < 2; ++i) {
    v.x += v.y * v.w;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v.w += v.y * v.z;
    if (i == 0) v ^= v >> 16u;
  }
  return (vec4(v >> 9u) + 0.5) / 8388608.0;
}

// Shot noise grows with the root of the light; read noise is a tenth of the variance at grey.
vec3 withNoise(vec3 signal) {
  vec4 u = random(uvec4(tileOrigin + gl_FragCoord.xy, seedAndFrame));
  vec3 gaussian = sqrt(max(-2.0 * log(u.xxy), 0.0)) * sin(6.2831853 * (u.zzw + vec3(0.0, 0.25, 0.0)));
  return signal + noise * sqrt(0.1 + 0.9 * signal / 0.18) * gaussian;
}

vec3 toSrgb(vec3 linear) {
  linear = clamp(linear, 0.0, 1.0);
  return mix(12.92 * linear, 1.055 * pow(max(linear, 1e-3), vec3(1.0 / 2.4)) - 0.055,
             step(0.0031308, linear));
}

void main() {
  vec4 sum = texelFetch(light, ivec2(gl_FragCoord.xy), 0);
  vec3 signal = sum.a > 0.0 ? sum.rgb / sum.a : vec3(0.0);
  if (kHasNoise) signal = withNoise(signal);
  colour = vec4(kHasGamma ? toSrgb(signal) : signal, 1.0);
}
