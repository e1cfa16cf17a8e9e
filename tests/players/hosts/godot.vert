#version 300 es
// The built-ins of a Godot 4 spatial shader. Like Godot's language, GLSL ES allows no implicit casts.
precision highp sampler2D;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texcoord1;
layout(location = 3) in vec2 texcoord2;
layout(location = 4) in vec2 texcoord3;
uniform vec4 INSTANCE_CUSTOM;

out vec3 VERTEX, NORMAL, ALBEDO;
const bool OUTPUT_IS_SRGB = false;
vec3 TANGENT, BINORMAL, EMISSION;
vec2 UV, UV2;
vec4 COLOR, CUSTOM0;
float ROUGHNESS, METALLIC, AO;

#include "rigidvat.gdshader"

void main() {
    VERTEX = position;
    NORMAL = TANGENT = BINORMAL = normal;
    UV = vec2(0.5);
    UV2 = texcoord1;
    CUSTOM0 = vec4(texcoord2, texcoord3);
    COLOR = vec4(1.0);
    vertex();
    fragment();
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
