// Pixel shader to go with rigidvat.vert: the Render TOP's lights and shadows on the piece's colour. MIT licence.
// With VAT_MATERIAL defined, as the set-up script does, it wears a model's material.
#include "vat_core"

uniform vec4 uSkin; // Cut faces show this colour for `a` metres below the outer surface.

const float shininess = 40.0;
const float specularLevel = 0.15;

in Vertex {
    vec4 color;
    vec3 worldPosition;
    vec3 worldNormal;
    vec2 texCoord;
    vec2 cutFace;
    flat int camera;
} iVert;

layout(location = 0) out vec4 oFragColor[TD_NUM_COLOR_BUFFERS];

#ifdef VAT_MATERIAL
// Each map multiplies its factor, so a white Constant TOP stands for one that is missing.
uniform sampler2D sBase, sNormal, sRoughness, sMetallic, sOcclusion, sEmissive, sOpacity;
uniform vec4 uBase;
uniform vec3 uEmissive, uMapU, uMapV;
uniform float uRoughness, uMetallic, uOcclusion, uTransmission, uUnlit;
uniform float uNormalScale; // 0 for no normal map.
uniform float uBlend;       // 1 if alpha blends.
uniform float uCutoff;      // Below this alpha, nothing is drawn.
uniform float uSrgb;        // 1 to encode the picture for display, in a project with no working colour space.

vec3 linearOf(vec3 srgb) {
    return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}

vec3 srgbOf(vec3 light) {
    return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, lessThan(light, vec3(0.0031308)));
}

vec4 shade(vec3 normal, vec3 toCamera) {
    vec2 uv = vec2(dot(uMapU, vec3(iVert.texCoord, 1.0)), dot(uMapV, vec3(iVert.texCoord, 1.0)));
    vec4 mapped = texture(sBase, uv);
    vec4 base = iVert.color * uBase * vec4(linearOf(mapped.rgb), mapped.a * texture(sOpacity, uv).g);
    base.rgb = vatSkinned(base.rgb, iVert.cutFace, uSkin.rgb, uSkin.a);
    vec3 bend = (texture(sNormal, uv).rgb * 2.0 - 1.0) * vec3(uNormalScale, uNormalScale, 1.0);
    normal = vatBendNormal(normal, bend, dFdx(iVert.worldPosition), dFdy(iVert.worldPosition), dFdx(uv), dFdy(uv));
    float roughness = max(uRoughness * texture(sRoughness, uv).g, 0.03);
    float metallic = uMetallic * texture(sMetallic, uv).b;
    vec3 diffuse = base.rgb * (1.0 - metallic);
    vec3 specular = mix(vec3(0.04), base.rgb, metallic);

    vec3 color = uTDGeneral.ambientColor.rgb * base.rgb * mix(1.0, texture(sOcclusion, uv).r, uOcclusion);
    color += uEmissive * linearOf(texture(sEmissive, uv).rgb);
    for (int light = 0; light < TD_NUM_LIGHTS; ++light) {
        TDPBRResult lit =
            TDLightingPBR(light, diffuse, specular, iVert.worldPosition, normal, 1.0, vec3(0.0), toCamera, roughness);
        color += lit.diffuse + lit.specular;
    }
    if (base.a < uCutoff) {
        discard;
    }
    color = mix(color, base.rgb, uUnlit);
    float opacity = mix(1.0, base.a, uBlend) * vatGlassOpacity(uTransmission, dot(normal, toCamera));
    return vec4(uSrgb > 0.5 ? srgbOf(color) : color, opacity);
}
#else
vec4 shade(vec3 normal, vec3 toCamera) {
    vec3 diffuse = uTDGeneral.ambientColor.rgb;
    vec3 specular = vec3(0.0);
    for (int light = 0; light < TD_NUM_LIGHTS; ++light) {
        TDPhongResult lit =
            TDLighting(light, iVert.worldPosition, normal, 1.0, vec3(0.0), toCamera, shininess, shininess);
        diffuse += lit.diffuse;
        specular += lit.specular;
    }
    vec3 base = vatSkinned(iVert.color.rgb, iVert.cutFace, uSkin.rgb, uSkin.a);
    return vec4(base * diffuse + specularLevel * specular, iVert.color.a);
}
#endif

void main() {
    TDCheckDiscard();

    vec3 normal = normalize(iVert.worldNormal);
    if (!TDFrontFacing(iVert.worldPosition, normal)) {
        normal = -normal;
    }
    vec4 color = shade(normal, normalize(uTDMats[iVert.camera].camInverse[3].xyz - iVert.worldPosition));
    if (vatIsUnopened(iVert.cutFace)) {
        discard;
    }

    color = TDDither(TDFog(color, iVert.worldPosition, iVert.camera));
    color.rgb *= color.a;
    TDAlphaTest(color.a);
    oFragColor[0] = TDOutputSwizzle(color);
    for (int i = 1; i < TD_NUM_COLOR_BUFFERS; ++i) {
        oFragColor[i] = vec4(0.0);
    }
}
