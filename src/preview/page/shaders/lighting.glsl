// A warm sun with soft shadows under a cool sky, for the pieces and the ground alike.
const vec3 sunColor = vec3(1.0, 0.9, 0.76) * 1.55;
const vec3 skyColor = vec3(0.36, 0.43, 0.56);
const vec3 bounceColor = vec3(0.2, 0.19, 0.19);
const float leastFacing = 0.25; // At a silhouette smooth normals turn from the eye, and would draw a white rim.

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

// What reaches a point from the sun, on a surface that faces `facing`, and from the sky.
struct Light {
    vec3 direct, ambient;
    float open;
};

Light lightAt(vec3 point, vec3 smoothFacing, vec3 facing) {
    float open = openness(point);
    vec3 direct = sunColor * max(dot(facing, sun), 0.0) * sunlight(point, smoothFacing) * mix(open, 1.0, 0.6);
    // The sky is brighter on the side away from the sun, which keeps faces in shade apart.
    float fill = 0.85 - 0.3 * dot(facing.xz, sun.xz);
    return Light(direct, mix(bounceColor, skyColor, 0.5 + 0.5 * facing.y) * fill * open, open);
}

// What a mirror shows: the sky, and a ring of softboxes round the horizon, without which glass and metal have no shape.
vec3 surroundings(vec3 direction, float roughness) {
    float blur = mix(0.03, 1.0, roughness);
    vec3 sky = mix(bounceColor, skyColor * 1.4, smoothstep(-blur, blur, direction.y));
    float boxes = smoothstep(-2.0 * blur, 2.0 * blur, direction.x * direction.z + 0.3 * direction.x);
    return sky + 1.3 * boxes * (1.0 - roughness) * (1.0 - smoothstep(0.6 - blur, 0.6 + blur, abs(direction.y)));
}

// GGX for the sun, and Lazarov's fit for the surroundings. `f0` is the reflectance head on.
vec3 reflected(Light light, vec3 toEye, vec3 facing, vec3 f0, float roughness) {
    vec3 halfway = normalize(sun + toEye);
    float nv = max(dot(facing, toEye), leastFacing), nl = max(dot(facing, sun), 1e-3), nh = max(dot(facing, halfway), 0.0);
    float alpha = max(roughness * roughness, 0.01);
    float spread = alpha / (nh * nh * (alpha * alpha - 1.0) + 1.0);
    float visible = 0.5 / mix(2.0 * nl * nv, nl + nv, alpha);
    vec3 fresnel = mix(f0, vec3(1.0), pow(clamp(1.0 - dot(halfway, toEye), 0.0, 1.0), 5.0));

    vec4 fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 weights = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * nv)) * fit.x + fit.y) + fit.zw;
    vec3 mirrored = surroundings(reflect(-toEye, facing), roughness) * max(f0 * weights.x + weights.y, 0.0);
    return light.direct * spread * spread * visible * fresnel + mirrored * light.open;
}

// Rolls off the highlights and encodes for the screen.
vec3 display(vec3 light) {
    return pow(light / sqrt(1.0 + light * light), vec3(1.0 / 2.2));
}
