// Forward shading into linear light, by appendix B of the glTF 2.0 specification. It follows
// surface.glsl. Directions are in the view's axes.

uniform vec3 toSun;
uniform vec3 up;
uniform vec3 sun;
uniform vec3 sky;
uniform vec3 ground;

out vec4 radiance;

// `spread` is about the half-angle over which the sky is averaged.
vec3 skyLight(vec3 direction, float spread) {
  return mix(ground, sky, clamp(0.5 + 0.5 * dot(direction, up) / spread, 0.0, 1.0));
}

vec3 fresnel(vec3 headOn, float cosine) {
  float x = 1.0 - cosine;
  return mix(headOn, vec3(1.0), x * x * x * x * x);
}

vec3 shade(vec3 base) {
  vec2 metalRoughness = surfaceMetalRoughness();
  float alpha = max(metalRoughness.y * metalRoughness.y, 2e-3), alpha2 = alpha * alpha;
  vec3 diffuse = base * (1.0 - metalRoughness.x);
  vec3 headOn = mix(vec3(0.04), base, metalRoughness.x);

  vec3 normal = surfaceNormal(), toEye = -normalize(point), halfway = unitOrZero(toSun + toEye);
  float lit = max(dot(normal, toSun), 0.0), seen = clamp(dot(normal, toEye), 1e-4, 1.0);
  float aligned = clamp(dot(normal, halfway), 0.0, 1.0);
  float lobe = aligned * aligned * (alpha2 - 1.0) + 1.0;
  float masking = (lit + sqrt(mix(lit * lit, 1.0, alpha2))) * (seen + sqrt(mix(seen * seen, 1.0, alpha2)));
  vec3 mirrored = fresnel(headOn, clamp(dot(toEye, halfway), 0.0, 1.0));
  vec3 direct = sun * lit * mix(diffuse, vec3(alpha2 / (lobe * lobe * masking)), mirrored);

  vec3 gloss = mix(fresnel(headOn, seen), headOn, metalRoughness.y);
  vec3 ambient = mix(diffuse * skyLight(normal, 1.0),
                     skyLight(reflect(-toEye, normal), mix(0.25, 1.0, alpha)), gloss);
  float open = mix(1.0, readMap(occlusionMap, occlusionUvSet, occlusionFromUv).r, occlusionStrength);
  return direct + open * ambient +
         emissionFactor * readMap(emissionMap, emissionUvSet, emissionFromUv).rgb;
}

void main() {
  vec4 base = surfaceColour();
  vec3 light = kIsSky ? skyLight(normalize(point), 0.25) : kIsUnlit ? base.rgb : shade(base.rgb);
  // A half float holds no more.
  radiance = vec4(min(light, 6e4), kIsTranslucent ? base.a : 1.0);
  applyMask();
}
