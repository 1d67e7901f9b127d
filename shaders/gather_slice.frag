// The light that one time slice gives a tile's pixels, with its weight in alpha. It follows
// readout.glsl and tile.glsl.

uniform sampler2D slice;
uniform float sliceTime;
uniform float sliceSpacing;
uniform float exposure;

out vec4 weighted;

// Between slices the scene is faded linearly: this is the area under that hat, up to `x`.
float hatArea(float x) {
  x = clamp(x, -1.0, 1.0);
  return x - 0.5 * x * abs(x);
}

void main() {
  float middle = (lineTime(tilePixel()) - sliceTime) / sliceSpacing;
  float open = max(exposure / sliceSpacing, 0.01);
  float weight = (hatArea(middle + 0.5 * open) - hatArea(middle - 0.5 * open)) / open;
  vec2 texel = tileTexel();
  vec3 colour = pixelMean(slice, texel, texel).rgb;
  weighted = isMapped(texel) ? weight * vec4(colour, 1.0) : vec4(0.0);
}
