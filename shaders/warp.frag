// Follows warp.glsl.

out vec4 colour;

void main() { colour = warp(floor(gl_FragCoord.xy)); }
