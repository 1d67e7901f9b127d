// The light that a still view gives a tile's pixels, once it is moved to their lines' times. It
// follows readout.glsl, shutter.glsl, a method and tile.glsl.

out vec4 weighted;

void main() {
  vec2 target = tileTexel(), source, hidden;
  bool isFound = shutterFind(target, lineTime(tilePixel()) + timeOffset, source, hidden);
  vec4 colour = shutterFill(isFound, pixelMean(picture, target, source), target, source, hidden);
  weighted = isMapped(target) ? vec4(colour.rgb, 1.0) : vec4(0.0);
}
