// When each line of a rolling shutter is read. For GLSL 330 and ES 300.
//
// Times are counted from the frame's middle line, all in one unit of your choice.

precision highp float;
precision highp int;
#ifdef GL_ES
precision highp sampler2D;
#endif

uniform ivec2 frameSize;       // Of the distorted picture, whose lines these are.
uniform int readoutDirection;  // 0 top to bottom, 1 bottom to top, 2 left to right, 3 right to left.
uniform float readout;         // Line delay x number of lines.

// Pixel (0, 0) is the centre of the top-left pixel. Beyond the frame, time stops.
float lineTime(vec2 pixel) {
  vec2 phase = clamp((pixel + 0.5) / vec2(frameSize) - 0.5, -0.5, 0.5);
  return (readoutDirection % 2 == 0 ? readout : -readout) * (readoutDirection < 2 ? phase.y : phase.x);
}
