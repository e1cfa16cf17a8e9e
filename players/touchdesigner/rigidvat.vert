// Vertex shader for a GLSL MAT that plays a VAT 3.0 rigid-body bake. MIT licence.
// It needs vat_core.glsl in a Text DAT named vat_core, beside this one.
#include "vat_core"

uniform sampler2D sPos;
uniform sampler2D sRot;
uniform sampler2D sCol; // A white Constant TOP, if the bake has no col texture.
#ifdef VAT_SPLIT_POSITION
uniform sampler2D sPos2;
#else
#define sPos2 sPos
#endif

uniform float uFrame; // From 0; may be fractional.
uniform float uFrameCount;
#ifdef VAT_CLIP
uniform vec2 uClip; // Its first and last frame, as in the data JSON. uFrame then counts from its first.
#endif

// The rest can be left at 0 unless the bake uses the feature.
uniform float uLoop;      // 1 for a seamless loop.
uniform float uSmoothFps; // With smooth trajectories, the bake's frame rate.
uniform vec3 uBoundsMin;  // With 8 bits, padding or scales above 1: the bounds in the data JSON.
uniform vec3 uBoundsMax;

// A POP has an attribute for each UV set, to be declared on the MAT's Attributes page. These calls read SOPs too.
#ifdef VAT_POP
#define vatUv0 TDTexAttrib_Tex(0u)
#define vatUv1 TDTexAttrib_Tex2(1u)
#define vatUv2 TDTexAttrib_Tex3(2u)
#define vatUv3 TDTexAttrib_Tex4(3u)
#define vatUv4 TDTexAttrib_Tex5(4u)
#else
#define vatUv0 TDTexCoord(0u)
#define vatUv1 TDTexCoord(1u)
#define vatUv2 TDTexCoord(2u)
#define vatUv3 TDTexCoord(3u)
#define vatUv4 TDTexCoord(4u)
#endif
#ifndef VAT_INSIDE_UV
#define VAT_INSIDE_UV 0 // As inside_uv in the data JSON.
#endif

out Vertex {
    vec4 color;
    vec3 worldPosition;
    vec3 worldNormal;
    vec2 texCoord;
    vec2 cutFace;
    flat int camera;
} oVert;

void main() {
    VatBake bake;
    bake.space = VAT_SPACE_SOURCE;
    bake.boundsMin = uBoundsMin;
    bake.boundsMax = uBoundsMax;
    bake.frames = max(int(uFrameCount + 0.5), 1);
    bake.fps = uSmoothFps;
    bake.seamless = uLoop > 0.5;
    bake.accelerations = uSmoothFps > 0.0;
    bake.bottomUp = true;

    float frame = uFrame;
#ifdef VAT_INSTANCE_DELAY
    frame -= TDInstanceCustomAttrib0().x;
#endif

#if defined(VAT_INSTANCE_CLIP)
    vec2 clipFrames = TDInstanceCustomAttrib0().yz;
#elif defined(VAT_CLIP)
    vec2 clipFrames = uClip;
#else
    vec2 clipFrames = vec2(0.0, uFrameCount - 1.0);
#endif

    vec2 lookup = vec2(vatUv1.x, 1.0 - vatUv1.y);
    vec3 pivot = vec3(vatUv2.x, vatUv3.x, 1.0 - vatUv3.y);
    VatPose pose = vatPoseInClip(bake, clipFrames, lookup, frame, sPos, sPos2, sRot, sCol);
    vec3 position = vatPlace(bake, pose, TDPos(), pivot);
    vec4 world = TDDeform(position);
    gl_Position = TDWorldToProj(world);

#ifndef TD_PICKING_ACTIVE
    oVert.color = TDInstanceColor(TDPointColor()) * pose.color;
    oVert.worldPosition = world.xyz;
    oVert.worldNormal = TDDeformNorm(vatTurn(pose, TDNormal()));
    oVert.texCoord = TDInstanceTexCoord(vatUv0).st;
#if VAT_INSIDE_UV == 4
    oVert.cutFace = vatCutFace(bake, clipFrames, frame, vec2(vatUv4.x, 1.0 - vatUv4.y));
#else
    oVert.cutFace = vec2(0.0);
#endif
    oVert.camera = TDCameraIndex();
#else
    TDWritePickingValues();
    vTDPickVert.sopSpacePosition = position;
    vTDPickVert.worldSpacePosition = world.xyz;
    vTDPickVert.camSpacePosition = (uTDMats[TDCameraIndex()].cam * world).xyz;
#endif
}
