// glTF's metallic-roughness material at a fragment of surface.vert. It follows the program's
// constants: kIsSky, kIsFlat, kIsUnlit, kIsChecker, kIsMasked, kIsTranslucent, and each map's UvSet
// (-1 for no map).

in vec3 point;
in vec3 pointBefore;
in vec3 pointAfter;
in vec3 smoothNormal;
in vec4 uvSets;
centroid in vec4 vertexTint;

uniform sampler2D colourMap, emissionMap, metalRoughnessMap, normalMap, occlusionMap;
uniform mat3 colourFromUv, emissionFromUv, metalRoughnessFromUv, normalFromUv, occlusionFromUv;
uniform vec4 colourFactor;
uniform vec2 metalRoughnessFactor;
uniform vec3 emissionFactor;
uniform float normalScale;
uniform float occlusionStrength;
uniform float alphaCutoff;
uniform vec2 checkerSquares;

vec2 mapUv(int set, mat3 fromUv) { return (fromUv * vec3(set == 0 ? uvSets.xy : uvSets.zw, 1.0)).xy; }

vec4 readMap(sampler2D map, int set, mat3 fromUv) {
  return set < 0 ? vec4(1.0) : texture(map, mapUv(set, fromUv));
}

// The share of ink under this fragment. It is integrated, not sampled, so that corners lie where
// they should at any scale.
float checkerInk() {
  vec2 uv = uvSets.xy;
  vec2 width = max(sqrt(dFdx(uv) * dFdx(uv) + dFdy(uv) * dFdy(uv)), 1e-4);
  vec2 low = clamp(uv - 0.5 * width, vec2(0.0), checkerSquares);
  vec2 high = clamp(uv + 0.5 * width, vec2(0.0), checkerSquares);
  vec2 covered = (high - low) / width;
  vec2 wave = (abs(mod(low, 2.0) - 1.0) - abs(mod(high, 2.0) - 1.0)) / width;
  return gl_FrontFacing ? 0.5 * (covered.x * covered.y + wave.x * wave.y) : 0.0;
}

vec4 surfaceColour() {
  vec4 colour = colourFactor * vertexTint * readMap(colourMap, colourUvSet, colourFromUv);
  if (kIsChecker) colour.rgb *= mix(1.0, 0.04, checkerInk());
  return colour;
}

// Last in main(), since derivatives are undefined after a neighbour is discarded.
void applyMask() {
  if (kIsMasked && surfaceColour().a < alphaCutoff) discard;
}

vec2 surfaceMetalRoughness() {
  return metalRoughnessFactor *
         readMap(metalRoughnessMap, metalRoughnessUvSet, metalRoughnessFromUv).bg;
}

vec3 unitOrZero(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

// In the view's axes, on the side that is seen.
vec3 surfaceNormal() {
  vec3 right = dFdx(point) / point.z, below = dFdy(point) / point.z;
  vec3 normal = unitOrZero(kIsFlat ? cross(below, right) : smoothNormal);
  float side = gl_FrontFacing ? 1.0 : -1.0;
  if (!kIsFlat) normal *= side;
  if (normalUvSet < 0) return normal;
  // Tangents from how the map lies on the surface. A normal map's y points up, against v.
  vec2 uv = mapUv(normalUvSet, normalFromUv);
  vec3 acrossRight = cross(normal, below), acrossBelow = cross(right, normal);
  vec3 alongU = unitOrZero(acrossRight * dFdx(uv.x) + acrossBelow * dFdy(uv.x));
  vec3 alongV = unitOrZero(acrossRight * dFdx(uv.y) + acrossBelow * dFdy(uv.y));
  vec3 bump = 2.0 * texture(normalMap, uv).xyz - 1.0;
  return unitOrZero(side * normalScale * (bump.x * alongU - bump.y * alongV) + bump.z * normal);
}
