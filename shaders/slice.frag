// What one time slice gives to a view's rolling picture, with its weight in alpha. Texels that take
// nothing from it are discarded. It follows view.glsl, readout.glsl and the constant kMasksOnly.

uniform sampler2D slice;
uniform float sliceTime;
uniform float sliceSpacing;
uniform float exposure;
uniform float reach;  // Only lines read within this long of the slice take from it.

out vec4 weighted;

// Between slices the scene is faded linearly: this is the area under that hat, up to `x`.
float hatArea(float x) {
  x = clamp(x, -1.0, 1.0);
  return x - 0.5 * x * abs(x);
}

void main() {
  vec2 pixel = pixelFromTexel(floor(gl_FragCoord.xy));
  float apart = lineTime(pixel) - sliceTime;
  if (abs(apart) > reach || pixel.x == kNowhere) discard;
  float middle = apart / sliceSpacing, open = max(exposure / sliceSpacing, 0.01);
  float weight = (hatArea(middle + 0.5 * open) - hatArea(middle - 0.5 * open)) / open;
  vec3 colour = kMasksOnly ? vec3(0.0) : texelFetch(slice, ivec2(gl_FragCoord.xy), 0).rgb;
  weighted = weight * vec4(colour, 1.0);
}
