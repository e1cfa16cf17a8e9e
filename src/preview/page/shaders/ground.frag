// A pool of light that fades into the backdrop, ruled in powers of ten of a metre.
const vec3 groundColor = vec3(0.066, 0.08, 0.112);

uniform vec3 spot, backdrop;
uniform float spotRadius;

in vec3 world;
out vec4 pixel;

// Lines a pixel wide, which fade where they would crowd.
float ruling(float spacing) {
    vec2 cells = world.xz / spacing;
    vec2 perPixel = fwidth(cells);
    vec2 line = 1.0 - min(abs(fract(cells + 0.5) - 0.5) / perPixel, 1.0);
    return max(line.x, line.y) * (1.0 - smoothstep(0.02, 0.2, max(perPixel.x, perPixel.y)));
}

void main() {
    float spacing = pow(10.0, floor(log(0.2 * spotRadius) / log(10.0)));
    vec3 albedo = groundColor * (1.0 + 0.3 * ruling(spacing) + 0.4 * ruling(10.0 * spacing));
    Light light = lightAt(world, vec3(0.0, 1.0, 0.0), vec3(0.0, 1.0, 0.0));
    vec3 lit = display(albedo * (light.ambient + light.direct));
    float away = distance(world.xz, spot.xz) / spotRadius;
    pixel = vec4(mix(backdrop, lit, exp(-1.9 * away * away)), 1.0);
}
