// The G-buffer pass. It follows view.glsl and surface.glsl.

uniform mat3 worldFromView;

layout(location = 0) out vec4 normalRoughnessMetal;
layout(location = 1) out vec4 motion;        // In texels: to where it was, and to where it will be.
layout(location = 2) out vec2 displacement;  // From this texel to its pixel in the lens's picture.

vec2 onPlane(vec3 p) { return p.xy / max(p.z, 1e-3 * length(p)); }

void main() {
  normalRoughnessMetal =
      kIsSky ? vec4(0.0)
             : vec4(packNormal(worldFromView * surfaceNormal()), surfaceMetalRoughness().yx);
  motion = viewPinhole.xyxy * (vec4(onPlane(pointBefore), onPlane(pointAfter)) - onPlane(point).xyxy);
  vec2 texel = floor(gl_FragCoord.xy);
  displacement = pixelFromTexel(texel) - texel;
  applyMask();
}
