// What every pass over the pieces knows of their material, which is glTF's.
const int baseRole = 0, normalRole = 1, metalRoughRole = 2, occlusionRole = 3, emissiveRole = 4;
const int opaqueMode = 0, maskMode = 1;

uniform sampler2D baseMap;
uniform int mapsPresent; // A bit for each role.
uniform vec3 uvRows[10];
uniform vec4 baseColor;
uniform int alphaMode;
uniform float alphaCutoff, transmission;

in vec3 world;
in vec3 normal;
in vec4 color;
in vec2 uv;
in float depth;
flat in int shut; // A cut face that has yet to be laid open.
flat in int piece;
out vec4 pixel;

bool hasMap(int role) {
    return ((mapsPresent >> role) & 1) == 1;
}

vec4 mapped(sampler2D map, int role) {
    if (!hasMap(role)) {
        return vec4(1.0);
    }
    return texture(map, vec2(dot(uvRows[2 * role], vec3(uv, 1.0)), dot(uvRows[2 * role + 1], vec3(uv, 1.0))));
}

// Alpha is the share of the pixel that the surface covers.
vec4 surfaceColor() {
    vec4 found = max(color * baseColor * mapped(baseMap, baseRole), 0.0);
    found.a = alphaMode == opaqueMode ? 1.0 : (alphaMode == maskMode ? step(alphaCutoff, found.a) : min(found.a, 1.0));
    return shut == 1 ? vec4(0.0) : found;
}

// The share of the light that it stops. Even clear glass turns some aside.
float opacity() {
    return surfaceColor().a * (1.0 - 0.8 * transmission);
}
