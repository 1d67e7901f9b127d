// Depth, normals and motion for a tile's pixels, from the G-buffer. It follows view.glsl,
// readout.glsl, shutter.glsl, a method, tile.glsl, and the constant kIsStill: whether the G-buffer
// shows the frame's middle, and not these lines' own time.

uniform sampler2D surfaces;
uniform sampler2D flow;  // Motion vectors to just before and after the other frame.
uniform vec2 flowTimes;
uniform float otherFrameTime;
uniform bool depthIsDistance;
uniform float infinity, nan;  // GLSL has no sure way to make them.

layout(location = 0) out vec4 normalOut;
layout(location = 1) out vec4 depthOut;
layout(location = 2) out vec4 flowOut;

// Bilinear where the four texels lie on one surface, so that no value is a blend of two.
void readGBuffer(vec2 position, out float inverseDepth, out vec4 vectors) {
  float nearest = inverseDepthAt(position);
  vec4 nearestVectors = texelFetch(flow, nearestTexel(position), 0);
  vec2 first = floor(position);
  bool isSmooth = true;
  inverseDepth = 0.0;
  vectors = vec4(0.0);
  for (int i = 0; i < 4; ++i) {
    vec2 texel = first + vec2(i % 2, i / 2), weights = 1.0 - abs(position - texel);
    float own = inverseDepthAt(texel);
    vec4 ownVectors = texelFetch(flow, nearestTexel(texel), 0);
    isSmooth = isSmooth && abs(own - nearest) <= 0.03 * nearest && distance(ownVectors, nearestVectors) < 2.0;
    inverseDepth += weights.x * weights.y * own;
    vectors += weights.x * weights.y * ownVectors;
  }
  if (isSmooth) return;
  inverseDepth = nearest;
  vectors = nearestVectors;
}

// The other frame reads the surface on another line, and so at a time that depends on the answer.
vec2 pixelInOtherFrame(vec2 pixel, vec2 source, vec4 vectors) {
  float drawnAt = kIsStill ? 0.0 : lineTime(pixel);
  for (int i = 0; i < 5 && pixel.x != kNowhere; ++i) {
    float time = otherFrameTime + lineTime(pixel) - drawnAt;
    pixel = pixelFromTexel(source + mat2(vectors) * parabolaWeights(time, flowTimes));
  }
  return pixel;
}

void main() {
  vec2 pixel = tilePixel(), target = tileTexel(), source = target, hidden;
  if (kIsStill) shutterFind(target, lineTime(pixel), source, hidden);
  float inverseDepth;
  vec4 vectors;
  readGBuffer(source, inverseDepth, vectors);

  bool isSeen = isMapped(target), isSurface = isSeen && inverseDepth > 0.0;
  vec3 normal = unpackNormal(texelFetch(surfaces, nearestTexel(source), 0).xy);
  normalOut = vec4(isSurface ? normal : vec3(0.0), 1.0);
  float range = length(viewRay(source)) / inverseDepth;
  float alongAxis = range * normalize(cameraFromView * viewRay(target)).z;
  depthOut = vec4(!isSeen ? nan : !isSurface ? infinity : depthIsDistance ? range : alongAxis);
  vec2 other = pixelInOtherFrame(pixel, source, vectors);
  flowOut = isSeen && other.x != kNowhere ? (other - pixel).xyxy : vec4(nan);
}
