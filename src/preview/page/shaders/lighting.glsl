// A warm sun with soft shadows under a cool sky, for the pieces and the ground alike.
const vec3 sunColor = vec3(1.0, 0.9, 0.76) * 1.55;
const vec3 skyColor = vec3(0.36, 0.43, 0.56);
const vec3 bounceColor = vec3(0.2, 0.19, 0.19);

uniform vec3 eye, sun;
uniform float ground;
uniform sampler2DShadow shadowMap;
uniform mat4 toShadow;
uniform float shadowTexel; // In metres.
uniform sampler2D coverMap;
uniform mat4 toCover;
uniform float coverHeight;

// 1 in a map's middle, fading to 0 at its edge.
float withinMap(vec2 uv) {
    vec2 away = abs(uv - 0.5);
    return 1.0 - smoothstep(0.44, 0.5, max(away.x, away.y));
}

float sunlight(vec3 point, vec3 facing) {
    vec3 place = (toShadow * vec4(point + (2.0 * facing + sun) * shadowTexel, 1.0)).xyz * 0.5 + 0.5;
    vec2 texel = 1.0 / vec2(textureSize(shadowMap, 0));
    float lit = 0.0;
    for (int tap = 0; tap < 9; ++tap) {
        lit += textureLod(shadowMap, vec3(place.xy + vec2(tap % 3 - 1, tap / 3 - 1) * texel, min(place.z, 1.0)), 0.0);
    }
    return mix(1.0, lit / 9.0, withinMap(place.xy));
}

// How much of the sky is left, near the ground, by the pieces close above it.
float openness(vec3 point) {
    vec2 uv = (toCover * vec4(point, 1.0)).xy * 0.5 + 0.5;
    float cover = 0.0;
    for (int tap = 0; tap < 8; ++tap) {
        float level = tap < 4 ? 1.0 : 3.0;
        vec2 corner = vec2(tap & 1, (tap >> 1) & 1) - 0.5;
        cover += textureLod(coverMap, uv + corner * exp2(level) / vec2(textureSize(coverMap, 0)), level).r;
    }
    float nearGround = 1.0 - smoothstep(0.0, 0.4 * coverHeight, abs(point.y - ground));
    return 1.0 - 0.75 * cover / 8.0 * nearGround * withinMap(uv);
}

vec3 shade(vec3 point, vec3 facing, vec3 albedo, float gloss) {
    float open = openness(point);
    vec3 direct = sunColor * max(dot(facing, sun), 0.0) * sunlight(point, facing);
    // The sky is brighter on the side away from the sun, which keeps faces in shade apart.
    float fill = 0.85 - 0.3 * dot(facing.xz, sun.xz);
    vec3 ambient = mix(bounceColor, skyColor, 0.5 + 0.5 * facing.y) * fill * open;
    float highlight = pow(max(dot(facing, normalize(sun + normalize(eye - point))), 0.0), 48.0);
    return albedo * (ambient + direct * mix(open, 1.0, 0.6)) + gloss * highlight * direct;
}

// Rolls off the highlights and encodes for the screen.
vec3 display(vec3 light) {
    return pow(light / sqrt(1.0 + light * light), vec3(1.0 / 2.2));
}
