// The texel that each pixel of a tile sees, found once for each lens. It follows view.glsl.

uniform vec2 tileOrigin;

out vec2 texel;

void main() {
  vec3 ray;
  bool isFound = lensUnproject(lens, tileOrigin + floor(gl_FragCoord.xy), ray);
  ray = ray * cameraFromView;
  isFound = isFound && ray.z > 0.2 * length(ray);
  texel = isFound ? viewPinhole.xy * ray.xy / ray.z + viewPinhole.zw : vec2(kNowhere);
}
