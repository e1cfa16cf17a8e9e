// A piece in its baked colour or in one of its own, lit.
const vec3 selectionColor = vec3(1.0, 0.42, 0.08);

uniform bool byPiece;
uniform int selected;

in vec3 world;
in vec3 normal;
in vec3 color;
flat in int piece;
out vec4 pixel;

// Hues a golden angle apart, so that pieces with near numbers differ most.
vec3 colorOfNumber(int number) {
    vec2 spread = vec2(uvec2(number) * uvec2(2654435769u, 3242174889u) >> 8) / 16777216.0;
    vec3 hue = 0.55 + 0.4 * cos(6.2831853 * (spread.x + vec3(0.0, 0.33, 0.67)));
    return hue * hue * mix(0.55, 1.0, spread.y);
}

void main() {
    vec3 face = cross(dFdx(world), dFdy(world));
    vec3 facing = normalize(dot(normal, normal) > 0.0 ? (gl_FrontFacing ? normal : -normal) : face);
    vec3 albedo = byPiece && piece >= 0 ? colorOfNumber(piece) : max(color, 0.0);
    vec3 glow = vec3(0.0);
    if (piece == selected && piece >= 0) {
        albedo = 0.6 * selectionColor;
        glow = 0.5 * selectionColor;
    }
    pixel = vec4(display(shade(world, facing, albedo, 0.12) + glow), 1.0);
}
