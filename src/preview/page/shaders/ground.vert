// A square of ground round the spot that the camera looks at, wide enough to fade out before its edge.
uniform mat4 toClip;
uniform vec3 spot;
uniform float spotRadius;

out vec3 world;

void main() {
    world = spot + 4.0 * spotRadius * vec3(float(gl_VertexID >> 1) - 0.5, 0.0, float(gl_VertexID & 1) - 0.5);
    gl_Position = toClip * vec4(world, 1.0);
}
