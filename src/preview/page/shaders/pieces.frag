// A piece in its material or in a colour of its own, lit.
const vec3 selectionColor = vec3(1.0, 0.42, 0.08);
const int solidPass = 0, veilPass = 1, filterPass = 2;
const float solidAlpha = 0.98; // A blended surface that covers this much hides what is behind it.

uniform int pass;
uniform bool byPiece, unlit;
uniform int selected;
uniform sampler2D normalMap, metalRoughMap, occlusionMap, emissiveMap;
uniform float metallic, roughness, normalScale, occlusionStrength, refractiveIndex;
uniform vec3 emissive, skinColor;
uniform float skinDepth;
uniform sampler2D tintMap; // An overlay's colour for each piece.
uniform float brightness;

// Hues a golden angle apart, so that pieces with near numbers differ most.
vec3 colorOfNumber(int number) {
    vec2 spread = vec2(uvec2(number) * uvec2(2654435769u, 3242174889u) >> 8) / 16777216.0;
    vec3 hue = 0.55 + 0.4 * cos(6.2831853 * (spread.x + vec3(0.0, 0.33, 0.67)));
    return hue * hue * mix(0.55, 1.0, spread.y);
}

// The tangents are found from how the UVs change across the screen, so the page need not carry any.
vec3 bumped(vec3 facing) {
    vec3 acrossY = cross(dFdy(world), facing), acrossX = cross(facing, dFdx(world));
    vec3 alongU = acrossY * dFdx(uv.x) + acrossX * dFdy(uv.x), alongV = acrossY * dFdx(uv.y) + acrossX * dFdy(uv.y);
    vec3 tilt = mapped(normalMap, normalRole).xyz * 2.0 - 1.0;
    if (min(dot(alongU, alongU), dot(alongV, alongV)) < 1e-36) {
        return facing;
    }
    float scale = gl_FrontFacing ? normalScale : -normalScale;
    return normalize(scale * (tilt.x * normalize(alongU) + tilt.y * normalize(alongV)) + max(tilt.z, 0.01) * facing);
}

void main() {
    vec3 face = cross(dFdx(world), dFdy(world));
    vec3 smoothFacing = normalize(dot(normal, normal) > 0.0 ? (gl_FrontFacing ? normal : -normal) : face);
    vec3 facing = hasMap(normalRole) ? bumped(smoothFacing) : smoothFacing;
    vec4 base = surfaceColor();
    vec2 roughMetal = vec2(roughness, metallic) * mapped(metalRoughMap, metalRoughRole).gb;
    float unoccluded = mix(1.0, mapped(occlusionMap, occlusionRole).r, occlusionStrength);
    vec3 glow = emissive * mapped(emissiveMap, emissiveRole).rgb;
    if (base.a < (pass == solidPass ? solidAlpha : 0.004) || (pass == veilPass && base.a >= solidAlpha)) {
        discard;
    }

    // The share that passes through. Rough glass scatters some of it.
    float clear = transmission * (1.0 - roughMetal.y) * (1.0 - 0.6 * roughMetal.x);
    if (depth > 0.0 && depth < skinDepth) {
        base.rgb = skinColor;
    }
    if (piece >= 0 && (byPiece || piece == selected)) {
        base.rgb = piece == selected ? 0.6 * selectionColor : colorOfNumber(piece);
        glow = piece == selected ? 0.5 * selectionColor : vec3(0.0);
        roughMetal = vec2(1.0, 0.0);
        clear *= 0.5;
    }

    ivec2 tints = textureSize(tintMap, 0);
    vec4 tint = texelFetch(tintMap, min(ivec2(max(piece, 0) % tints.x, max(piece, 0) / tints.x), tints - 1), 0);
    if (piece >= 0 && piece != selected && tint.a > 0.0) {
        base.rgb = mix(base.rgb, tint.rgb * tint.rgb, 0.9);
        clear *= 0.5;
    }

    vec3 toEye = normalize(eye - world);
    float reflectance = (refractiveIndex - 1.0) / (refractiveIndex + 1.0);
    reflectance *= reflectance;
    if (pass == filterPass) {
        float fresnel = mix(reflectance, 1.0, pow(clamp(1.0 - abs(dot(facing, toEye)), 0.0, 1.0), 5.0));
        pixel = vec4(pow(mix(vec3(1.0), min(base.rgb, 1.0) * clear * (1.0 - fresnel), base.a), vec3(1.0 / 2.2)), 1.0);
        return;
    }
    Light light = lightAt(world, smoothFacing, facing);
    light.open *= unoccluded;
    vec3 lit = base.rgb * (1.0 - roughMetal.y) * (1.0 - clear) * (light.ambient * unoccluded + light.direct) +
               reflected(light, toEye, facing, mix(vec3(reflectance), base.rgb, roughMetal.y), roughMetal.x);
    vec3 shown = brightness * (unlit ? pow(base.rgb, vec3(1.0 / 2.2)) : display(lit + glow));
    pixel = pass == solidPass || pass == veilPass ? vec4(shown, base.a) : vec4(shown * base.a, 1.0);
}
