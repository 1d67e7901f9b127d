// The G-buffer's lens displacement, for a picture that was drawn elsewhere. It follows view.glsl.

out vec2 displacement;

void main() {
  vec2 texel = floor(gl_FragCoord.xy);
  displacement = pixelFromTexel(texel) - texel;
}
