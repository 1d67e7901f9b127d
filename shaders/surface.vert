// Places a mesh in a view: as it is now, and at the two times where its motion vectors lead.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 positionBefore;
layout(location = 2) in vec3 positionAfter;
layout(location = 3) in vec3 normal;
layout(location = 4) in vec4 uv;
layout(location = 5) in vec4 tint;

uniform mat4 viewFromVertices;
uniform mat4 viewFromVerticesBefore;
uniform mat4 viewFromVerticesAfter;
uniform mat3 viewFromNormals;
uniform mat3 clipFromView;
uniform float near;  // There is no far plane, so a depth buffer holds 1 - near / z.

out vec3 point;
out vec3 pointBefore;
out vec3 pointAfter;
out vec3 smoothNormal;
out vec4 uvSets;
centroid out vec4 vertexTint;

invariant gl_Position;  // Later passes must meet the depth pre-pass exactly.

void main() {
  vec3 inView = (viewFromVertices * vec4(position, 1.0)).xyz;
  gl_Position = vec4((clipFromView * inView).xy, inView.z - 2.0 * near, inView.z);
  point = inView;
  pointBefore = (viewFromVerticesBefore * vec4(positionBefore, 1.0)).xyz;
  pointAfter = (viewFromVerticesAfter * vec4(positionAfter, 1.0)).xyz;
  smoothNormal = viewFromNormals * normal;
  uvSets = uv;
  vertexTint = tint;
}
