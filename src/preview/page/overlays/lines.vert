// Widens a line, whose ends ride on pieces, into a strip on the screen.
layout(location = 0) in vec4 from; // A point, and its piece or -1.
layout(location = 1) in vec4 to;
layout(location = 2) in vec4 ink;

const float lift = 0.004; // A line is judged as this much nearer, so that the face it lies on does not hide it.

uniform sampler2D poseMap;
uniform mat4 toClip;
uniform vec3 eye, pageSize;
uniform float width, opacity;

out vec4 color;

vec4 poseTexel(int index) {
    int columns = textureSize(poseMap, 0).x;
    return texelFetch(poseMap, ivec2(index % columns, index / columns), 0);
}

vec4 project(vec4 end) {
    vec3 point = end.xyz;
    if (end.w >= 0.0) {
        vec4 place = poseTexel(2 * int(end.w)), turn = normalize(poseTexel(2 * int(end.w) + 1));
        point = place.xyz + place.w * (point + 2.0 * cross(turn.xyz, cross(turn.xyz, point) + turn.w * point));
    }
    return toClip * vec4(mix(point, eye, lift), 1.0);
}

// Brings an end that is behind the camera along the line to the near plane.
vec4 inFront(vec4 end, vec4 other) {
    float own = end.z + end.w, others = other.z + other.w;
    return own < 0.0 && others > 0.0 ? mix(end, other, own / (own - others)) : end;
}

void main() {
    vec4 rawA = project(from), rawB = project(to);
    vec4 a = inFront(rawA, rawB), b = inFront(rawB, rawA);
    vec2 along = (b.xy / b.w - a.xy / a.w) * pageSize.xy;
    vec2 side = dot(along, along) > 0.0 ? normalize(vec2(-along.y, along.x)) : vec2(0.0);
    gl_Position = gl_VertexID < 2 ? a : b;
    gl_Position.xy += side * ((gl_VertexID & 1) == 1 ? width : -width) / pageSize.xy * gl_Position.w;
    color = vec4(ink.rgb, ink.a * opacity);
}
