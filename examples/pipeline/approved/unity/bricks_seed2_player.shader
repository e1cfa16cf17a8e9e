// A complete lit shader for the Universal Render Pipeline that plays a VAT 3.0 rigid-body bake. MIT licence.
// The bake's and the playback's properties have the names of the SideFX Labs graph, so a script drives either.
Shader "rigidvat/bricks_seed2"
{
    Properties
    {
        [Header(Playback)]
        [ToggleUI] _B_autoPlayback("Auto Playback", Float) = 1
        [ToggleUI] _repeat("Repeat", Float) = 1
        _gameTimeAtFirstFrame("Game Time at First Frame", Float) = 0
        _playbackSpeed("Playback Speed", Float) = 1
        _displayFrame("Display Frame, from 1", Float) = 1
        _clipFirst("First Frame of the Clip, from 0", Float) = 0
        _clipLast("Last Frame of the Clip", Float) = 0
        [ToggleUI] _seamless("Seamless Loop", Float) = 0

        [Header(Surface)]
        [MainColor] _BaseColor("Colour", Color) = (1, 1, 1, 1)
        [MainTexture] [NoScaleOffset] _BaseMap("Colour Map", 2D) = "white" {}
        [NoScaleOffset] _OpacityMap("Opacity Map", 2D) = "white" {}
        [Normal] [NoScaleOffset] _BumpMap("Normal Map", 2D) = "bump" {}
        _BumpScale("Normal Scale", Float) = 1
        _Roughness("Roughness", Range(0, 1)) = 1
        [NoScaleOffset] _RoughnessMap("Roughness Map, in green", 2D) = "white" {}
        _Metallic("Metallic", Range(0, 1)) = 0
        [NoScaleOffset] _MetallicMap("Metallic Map, in blue", 2D) = "white" {}
        _OcclusionStrength("Occlusion", Range(0, 1)) = 1
        [NoScaleOffset] _OcclusionMap("Occlusion Map, in red", 2D) = "white" {}
        _EmissionColor("Emission", Color) = (0, 0, 0, 1)
        _EmissionStrength("Emission Strength", Float) = 1
        [NoScaleOffset] _EmissionMap("Emission Map", 2D) = "white" {}
        _Cutoff("Alpha Cutoff", Range(0, 1)) = 0
        _Transmission("Transmission", Range(0, 1)) = 0
        [ToggleUI] _Unlit("Unlit", Float) = 0
        _MapU("U of the Maps, from u, v and 1", Vector) = (1, 0, 0, 0)
        _MapV("V of the Maps", Vector) = (0, 1, 0, 0)
        [Enum(UnityEngine.Rendering.CullMode)] _Cull("Cull", Float) = 2
        [Enum(UnityEngine.Rendering.BlendMode)] _SrcBlend("Source Blend", Float) = 1
        [Enum(UnityEngine.Rendering.BlendMode)] _DstBlend("Destination Blend", Float) = 0
        [ToggleUI] _ZWrite("Write Depth", Float) = 1
        [Toggle(_ALPHATEST_ON)] _AlphaClip("Clip by Alpha and Cracks", Float) = 0

        [Header(Cut faces)]
        _SkinColor("Skin Colour", Color) = (1, 1, 1, 1)
        _SkinDepth("Skin Depth in Metres", Float) = 0

        [Header(Bake)]
        [NoScaleOffset] _posTexture("Position Texture", 2D) = "black" {}
        [NoScaleOffset] _posTexture2("Position Texture 2", 2D) = "black" {}
        [NoScaleOffset] _rotTexture("Rotation Texture", 2D) = "black" {}
        [NoScaleOffset] _colTexture("Colour Texture", 2D) = "white" {}
        _frameCount("Frame Count", Float) = 1
        _houdiniFPS("Frame Rate", Float) = 30
        [ToggleUI] _smooth("Smooth Trajectories", Float) = 0
        _insideUv("UV Set of Cut Faces, 4 or 0", Float) = 0
        _boundMinX("Bound Min X", Float) = 0
        _boundMinY("Bound Min Y", Float) = 0
        _boundMinZ("Bound Min Z", Float) = 0
        _boundMaxX("Bound Max X", Float) = 0
        _boundMaxY("Bound Max Y", Float) = 0
        _boundMaxZ("Bound Max Z", Float) = 0
    }

    SubShader
    {
        Tags { "RenderType" = "Opaque" "RenderPipeline" = "UniversalPipeline" "DisableBatching" = "True" }
        Cull [_Cull]

        HLSLINCLUDE
// The programs of rigidvat_urp.shader. MIT licence.
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

// Generated from vat_core.glsl by generate.cmake. Edit the core, not this copy.
#ifndef RIGIDVAT_CORE_INCLUDED
#define RIGIDVAT_CORE_INCLUDED

float4 vatTexelFetch(Texture2D image, int2 texel, int level) {
    return image.Load(int3(texel, level));
}

int2 vatTextureSize(Texture2D image, int level) {
    uint width, height, levels;
    image.GetDimensions(level, width, height, levels);
    return int2(width, height);
}

// The core of every rigidvat player: poses from the textures of a VAT 3.0 rigid-body bake. MIT licence.
//
// It declares no inputs of its own, and keeps to what GLSL 3.30, GLSL ES 3.00, Godot and (after renaming)
// HLSL have in common: no implicit casts, overloads, struct constructors or one-argument vectors.

// The space of a bake's textures, which is also the space of its mesh once the target has imported it.
static const int VAT_SPACE_SOURCE = 0; // Right-handed, Y up, metres: TouchDesigner, Godot, three.js.
static const int VAT_SPACE_UNITY = 1;  // Left-handed, Y up, metres.
static const int VAT_SPACE_UNREAL = 2; // Left-handed, Z up, centimetres.

// What the textures do not say. All of it is in the bake's data JSON.
struct VatBake {
    int space;
    float3 boundsMin; // In `space`. Both may be 0 for an unpadded HDR bake with no scale above 1.
    float3 boundsMax;
    int frames;
    float fps;
    bool seamless;      // The last frame leads to the first. Otherwise it holds.
    bool accelerations; // Smooth trajectories: col holds accelerations, not colours.
    bool bottomUp;      // The host puts an image's last row at y = 0.
};

// The numbers that the format hides in the bounds, and where a frame lies in the textures.
struct VatLayout {
    bool hdr;
    bool split;
    float maxTurns;
    float maxScale;
    int columns;
    int rows; // For each frame.
};

// One piece at one moment, in the bake's space.
struct VatPose {
    float3 position;
    float4 rotation;
    float scale;
    float4 color;
};

// From source axes to those of `space`, and equally back.
float3 vatSwapAxes(int space, float3 v) {
    if (space == VAT_SPACE_UNITY) {
        return float3(-v.x, v.y, v.z);
    }
    return space == VAT_SPACE_UNREAL ? v.xzy : v;
}

// The same for the vector part of a quaternion, which a mirror also negates.
float3 vatSwapSpin(int space, float3 v) {
    return vatSwapAxes(space, v) * (space == VAT_SPACE_SOURCE ? 1.0 : -1.0);
}

float vatUnitsPerMetre(int space) {
    return space == VAT_SPACE_UNREAL ? 100.0 : 1.0;
}

// How far past the 0.1 m grid each face lies, in cells. A face that rounding left just inside counts as on it.
float3 vatPastGrid(float3 metres) {
    float3 cells = metres * 10.0;
    return max(cells - floor(cells + max(abs(cells) * 4e-7, 1e-4)), 0.0);
}

VatLayout vatLayoutOf(VatBake bake, int2 size) {
    float3 a = vatSwapAxes(bake.space, bake.boundsMin) / vatUnitsPerMetre(bake.space);
    float3 b = vatSwapAxes(bake.space, bake.boundsMax) / vatUnitsPerMetre(bake.space);
    float3 above = vatPastGrid(max(a, b));
    float3 below = vatPastGrid(-min(a, b));
    int code = int(above.z * 100.0 + 0.5) % 100;
    int steps = 25 - abs(code % 50 - 25);
    int hundreds = steps == 25 ? 0 : steps - steps / 10;
    int rows = int(below.y * 100.0 + 0.5) % 100 + 100 * hundreds;

    VatLayout found;
    found.hdr = code >= 50 || distance(a, b) == 0.0;
    found.split = code % 50 >= 25;
    found.maxTurns = 1.0 / (1.0 - above.x);
    found.maxScale = 1.0 / (1.0 - above.y);
    found.columns = int(float(size.x) * (1.0 - below.z) + 0.5);
    found.rows = rows > 0 ? rows : size.y / bake.frames;
    return found;
}

// sin(pi x) for x from -1 to 1. A GPU's own sine may be off by 0.0005, which is more than a slow piece turns.
float vatSinPi(float x) {
    float r = 3.14159265 * (abs(x) > 0.5 ? sign(x) - x : x);
    float s = r * r;
    return r + r * s * (-1.6666667e-1 + s * (8.333331e-3 + s * (-1.9840874e-4 + s * (2.7525562e-6 - s * 2.3889859e-8))));
}

// `turns` is rot.a: its size is the revolutions between the frames, and its sign says whether to negate `to`.
float4 vatSpin(float4 from, float4 to, float turns, float t) {
    if (turns == 0.0) {
        return from;
    }
    float whole = frac(abs(turns));
    float part = frac(abs(turns) * t);
    float4 blend = from * vatSinPi(whole - part) + to * (sign(turns) * vatSinPi(part));
    if (min(whole, 1.0 - whole) < 1e-4) {
        // The two rotations all but coincide, and so name no axis.
        blend = lerp(from, dot(from, to) < 0.0 ? -to : to, t);
    }
    return dot(blend, blend) > 1e-12 ? normalize(blend) : from;
}

// Restores the largest component of a quaternion. Which one that is, in source axes, is the whole part of `index`.
float4 vatRotation(int space, float3 stored, float index) {
    float3 kept = vatSwapSpin(space, stored);
    float4 q = float4(kept, sqrt(max(1.0 - dot(kept, kept), 0.0)));
    int dropped = int(index);
    q = dropped == 1 ? q.wyzx : (dropped == 2 ? q.xwzy : (dropped == 3 ? q.xywz : q));
    return float4(vatSwapSpin(space, q.xyz), q.w);
}

// The pose in one texel, and the revolutions from there to the next frame.
VatPose vatKey(VatBake bake, VatLayout form, int2 texel, Texture2D posMap, Texture2D pos2Map, Texture2D rotMap,
               Texture2D colMap, out float turns) {
    float4 pos = vatTexelFetch(posMap, texel, 0);
    float4 rot = vatTexelFetch(rotMap, texel, 0);
    float3 place = pos.xyz;
    if (form.split) {
        place += 0.01 * vatTexelFetch(pos2Map, texel, 0).xyz;
    }
    if (!form.hdr) {
        place = bake.boundsMin + place * (bake.boundsMax - bake.boundsMin);
        rot = (rot * 2.0 - 1.0) * float4(1.0, 1.0, 1.0, form.maxTurns);
    }
    turns = rot.w;

    VatPose key;
    key.position = place;
    key.rotation = vatRotation(bake.space, rot.xyz, pos.w * 4.0);
    key.scale = form.maxScale * (1.0 - frac(pos.w * 4.0));
    key.color = vatTexelFetch(colMap, min(texel, vatTextureSize(colMap, 0) - 1), 0); // A small white image will do.
    return key;
}

// The first frame of a clip, and how many it has.
int2 vatClipSpan(VatBake bake, float2 clipFrames) {
    int start = clamp(int(clipFrames.x + 0.5), 0, bake.frames - 1);
    return int2(start, clamp(int(clipFrames.y + 0.5), start, bake.frames - 1) - start + 1);
}

// `frame` as a clip of `count` frames plays it: held at the ends, or wrapped round.
float vatWithinClip(VatBake bake, float count, float frame) {
    return bake.seamless ? frame - count * floor(frame / count) : clamp(frame, 0.0, count - 1.0);
}

// A piece's pose in a clip, which is a first and a last frame as in the data JSON. `frame` counts from 0 at the
// first, and may be fractional. No texel outside the clip is read: past its last frame it holds, or if `seamless`
// leads back to its first. `lookup` is the second UV set with v pointing down, as in glTF. pos2Map is read only
// for a split position. The bounds triangles get a scale of 0.
VatPose vatPoseInClip(VatBake bake, float2 clipFrames, float2 lookup, float frame, Texture2D posMap, Texture2D pos2Map,
                      Texture2D rotMap, Texture2D colMap) {
    int2 size = vatTextureSize(posMap, 0);
    VatLayout form = vatLayoutOf(bake, size);

    int2 span = vatClipSpan(bake, clipFrames);
    int start = span.x;
    int frames = span.y;
    float now = vatWithinClip(bake, float(frames), frame);
    int first = clamp(int(now), 0, frames - 1);
    int second = bake.seamless ? (first + 1) % frames : min(first + 1, frames - 1);
    float t = clamp(now - float(first), 0.0, 1.0);

    int column = int(lookup.x * float(form.columns));
    int row = min(int(lookup.y * float(form.rows * bake.frames)), form.rows - 1);
    int2 lines = int2(start + first, start + second) * form.rows + row;
    if (bake.bottomUp) {
        lines = size.y - 1 - lines;
    }
    float turns = 0.0;
    VatPose next = vatKey(bake, form, int2(column, lines.y), posMap, pos2Map, rotMap, colMap, turns);
    VatPose pose = vatKey(bake, form, int2(column, lines.x), posMap, pos2Map, rotMap, colMap, turns);

    pose.position = lerp(pose.position, next.position, t);
    if (bake.accelerations) {
        // The parabola through three frames, written as a sag below the chord so that it always meets both ends.
        float3 acceleration = vatSwapAxes(bake.space, pose.color.xyz) * vatUnitsPerMetre(bake.space);
        pose.position += acceleration * (0.5 * t * (t - 1.0) / (bake.fps * bake.fps));
        pose.color = float4(1.0, 1.0, 1.0, lerp(pose.color.w, next.color.w, t));
    } else {
        pose.color = lerp(pose.color, next.color, t);
    }
    pose.rotation = vatSpin(pose.rotation, next.rotation, turns, t);
    pose.scale = lerp(pose.scale, next.scale, t);
    if (lookup.y >= 0.9) {
        pose.position = float3(0.0, 0.0, 0.0);
        pose.scale = 0.0;
    }
    return pose;
}

// The same with the whole bake as the clip.
VatPose vatPoseAt(VatBake bake, float2 lookup, float frame, Texture2D posMap, Texture2D pos2Map, Texture2D rotMap,
                  Texture2D colMap) {
    return vatPoseInClip(bake, float2(0.0, float(bake.frames - 1)), lookup, frame, posMap, pos2Map, rotMap, colMap);
}

// For normals and tangents.
float3 vatTurn(VatPose pose, float3 v) {
    return v + 2.0 * cross(pose.rotation.xyz, cross(pose.rotation.xyz, v) + pose.rotation.w * v);
}

// Where a vertex of the rest mesh is. `pivot` is as the mesh's UVs hold it: in source axes and metres.
float3 vatPlace(VatBake bake, VatPose pose, float3 rest, float3 pivot) {
    float3 centre = vatSwapAxes(bake.space, pivot) * vatUnitsPerMetre(bake.space);
    return pose.position + pose.scale * vatTurn(pose, rest - centre);
}

// What the next two need from a vertex. `inside` is the UV set that the data JSON names as inside_uv, with v as in
// glTF: the depth below the outer surface, and the frame from which the face lies open.
float2 vatCutFace(VatBake bake, float2 clipFrames, float frame, float2 inside) {
    int2 span = vatClipSpan(bake, clipFrames);
    return float2(inside.x, inside.y - (float(span.x) + vatWithinClip(bake, float(span.y), frame)));
}

// Whether a fragment lies in a crack that has yet to open.
bool vatIsUnopened(float2 cutFace) {
    return cutFace.y > 0.01;
}

// The colour of a fragment, where cut faces show `skin` for `depth` metres below the outer surface.
float3 vatSkinned(float3 color, float2 cutFace, float3 skin, float depth) {
    return cutFace.x > 1e-6 && cutFace.x < depth ? skin : color;
}

// How much glass covers what lies behind it, where a player can only blend: little head on, and all at a glance.
// `facing` is the cosine between the normal and the way to the eye.
float vatGlassOpacity(float transmission, float facing) {
    float glance = pow(clamp(1.0 - abs(facing), 1e-4, 1.0), 5.0);
    return 1.0 - transmission * 0.8 * (1.0 - glance);
}

// Applies a normal map's `bend` with no tangents, from how the position and the UV (v up) change across a pixel.
float3 vatBendNormal(float3 normal, float3 bend, float3 placeByX, float3 placeByY, float2 uvByX, float2 uvByY) {
    float side = sign(uvByX.x * uvByY.y - uvByY.x * uvByX.y);
    float3 alongU = (placeByX * uvByY.y - placeByY * uvByX.y) * side;
    float3 alongV = (placeByY * uvByX.x - placeByX * uvByY.x) * side;
    alongU -= normal * dot(alongU, normal);
    alongV -= normal * dot(alongV, normal);
    if (min(dot(alongU, alongU), dot(alongV, alongV)) < 1e-30) {
        return normal;
    }
    return normalize(normalize(alongU) * bend.x + normalize(alongV) * bend.y + normal * bend.z);
}

#endif


CBUFFER_START(UnityPerMaterial)
    float4 _BaseColor, _EmissionColor, _SkinColor, _MapU, _MapV;
    float _B_autoPlayback, _repeat, _gameTimeAtFirstFrame, _playbackSpeed, _displayFrame;
    float _clipFirst, _clipLast, _seamless;
    float _BumpScale, _Roughness, _Metallic, _OcclusionStrength, _EmissionStrength;
    float _Cutoff, _Transmission, _Unlit, _ZWrite, _SkinDepth;
    float _frameCount, _houdiniFPS, _smooth, _insideUv;
    float _boundMinX, _boundMinY, _boundMinZ, _boundMaxX, _boundMaxY, _boundMaxZ;
CBUFFER_END

Texture2D _posTexture;
Texture2D _posTexture2;
Texture2D _rotTexture;
Texture2D _colTexture;
TEXTURE2D(_BaseMap);
TEXTURE2D(_OpacityMap);
TEXTURE2D(_BumpMap);
TEXTURE2D(_RoughnessMap);
TEXTURE2D(_MetallicMap);
TEXTURE2D(_OcclusionMap);
TEXTURE2D(_EmissionMap);
SAMPLER(sampler_BaseMap);
SAMPLER(sampler_OpacityMap);
SAMPLER(sampler_BumpMap);
SAMPLER(sampler_RoughnessMap);
SAMPLER(sampler_MetallicMap);
SAMPLER(sampler_OcclusionMap);
SAMPLER(sampler_EmissionMap);

// URP sets these while it draws a shadow map.
float3 _LightDirection;
float3 _LightPosition;

struct VatAttributes {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 lookup : TEXCOORD1;
    float2 pivotX : TEXCOORD2;
    float2 pivotYZ : TEXCOORD3;
    float2 uv : TEXCOORD0;
    float2 inside : TEXCOORD4;
    float4 tangent : TANGENT;
    float4 color : COLOR;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct VatVaryings {
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float4 color : TEXCOORD2;
    float4 tangent : TEXCOORD3;
    float2 uv : TEXCOORD4;
    float2 cutFace : TEXCOORD5;
    float fog : TEXCOORD6;
    float4 positionCS : SV_POSITION;
    UNITY_VERTEX_OUTPUT_STEREO
};

// Counted from the clip's first.
float vatUrpFrame() {
    if (_B_autoPlayback < 0.5) {
        return _displayFrame - 1.0 - _clipFirst;
    }
    float frame = (_Time.y - _gameTimeAtFirstFrame) * _playbackSpeed * _houdiniFPS;
    float count = _clipLast - _clipFirst + 1.0;
    return _repeat > 0.5 ? frame - count * floor(frame / count) : frame;
}

VatVaryings VatVertex(VatAttributes input) {
    VatVaryings output = (VatVaryings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);

    VatBake bake;
    bake.space = VAT_SPACE_UNITY;
    bake.boundsMin = float3(_boundMinX, _boundMinY, _boundMinZ);
    bake.boundsMax = float3(_boundMaxX, _boundMaxY, _boundMaxZ);
    bake.frames = max(int(_frameCount + 0.5), 1);
    bake.fps = _houdiniFPS;
    bake.seamless = _seamless > 0.5;
    bake.accelerations = _smooth > 0.5;
    bake.bottomUp = true;

    float2 clipFrames = float2(_clipFirst, _clipLast);
    float frame = vatUrpFrame();
    VatPose pose = vatPoseInClip(bake, clipFrames, float2(input.lookup.x, 1.0 - input.lookup.y), frame, _posTexture,
                                 _posTexture2, _rotTexture, _colTexture);
    float3 pivot = float3(input.pivotX.x, input.pivotYZ.x, 1.0 - input.pivotYZ.y);
    output.position = TransformObjectToWorld(vatPlace(bake, pose, input.position, pivot));
    output.normal = TransformObjectToWorldNormal(vatTurn(pose, input.normal));
    output.tangent = float4(TransformObjectToWorldDir(vatTurn(pose, input.tangent.xyz)),
                            input.tangent.w * GetOddNegativeScale());
    output.color = input.color * pose.color;
    output.uv = float2(dot(_MapU.xyz, float3(input.uv, 1.0)), dot(_MapV.xyz, float3(input.uv, 1.0)));
    if (_insideUv > 0.5) {
        output.cutFace = vatCutFace(bake, clipFrames, frame, float2(input.inside.x, 1.0 - input.inside.y));
    }
    output.positionCS = TransformWorldToHClip(output.position);
    output.fog = ComputeFogFactor(output.positionCS.z);
    return output;
}

VatVaryings VatShadowVertex(VatAttributes input) {
    VatVaryings output = VatVertex(input);
#ifdef _CASTING_PUNCTUAL_LIGHT_SHADOW
    float3 toLight = normalize(_LightPosition - output.position);
#else
    float3 toLight = _LightDirection;
#endif
    output.positionCS = TransformWorldToHClip(ApplyShadowBias(output.position, output.normal, toLight));
#if UNITY_REVERSED_Z
    output.positionCS.z = min(output.positionCS.z, UNITY_NEAR_CLIP_VALUE);
#else
    output.positionCS.z = max(output.positionCS.z, UNITY_NEAR_CLIP_VALUE);
#endif
    return output;
}

// Every pass leaves out the same fragments.
float4 vatUrpBase(VatVaryings input) {
    float4 base = _BaseColor * input.color * SAMPLE_TEXTURE2D(_BaseMap, sampler_BaseMap, input.uv);
    base.a *= SAMPLE_TEXTURE2D(_OpacityMap, sampler_OpacityMap, input.uv).g;
#ifdef _ALPHATEST_ON
    clip(vatIsUnopened(input.cutFace) ? -1.0 : base.a - _Cutoff);
#endif
    return float4(vatSkinned(base.rgb, input.cutFace, _SkinColor.rgb, _SkinDepth), base.a);
}

float3 vatUrpNormal(VatVaryings input, bool front) {
    float3 bend = UnpackNormalScale(SAMPLE_TEXTURE2D(_BumpMap, sampler_BumpMap, input.uv), _BumpScale);
    float3 bitangent = cross(input.normal, input.tangent.xyz) * input.tangent.w;
    float3 normal = normalize(input.tangent.xyz * bend.x + bitangent * bend.y + input.normal * bend.z);
    return front ? normal : -normal;
}

half4 VatLitFragment(VatVaryings input, bool front : SV_IsFrontFace) : SV_Target {
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    float4 base = vatUrpBase(input);

    InputData place = (InputData)0;
    place.positionWS = input.position;
    place.normalWS = vatUrpNormal(input, front);
    place.viewDirectionWS = GetWorldSpaceNormalizeViewDir(input.position);
    place.shadowCoord = TransformWorldToShadowCoord(input.position);
#ifdef _MAIN_LIGHT_SHADOWS_SCREEN
    place.shadowCoord = float4(GetNormalizedScreenSpaceUV(input.positionCS), 0.0, 1.0);
#endif
    place.bakedGI = SampleSH(place.normalWS);
    place.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(input.positionCS);
    place.shadowMask = half4(1.0, 1.0, 1.0, 1.0);

    SurfaceData surface = (SurfaceData)0;
    surface.albedo = base.rgb;
    surface.alpha = 1.0;
    surface.normalTS = half3(0.0, 0.0, 1.0);
    surface.smoothness = 1.0 - _Roughness * SAMPLE_TEXTURE2D(_RoughnessMap, sampler_RoughnessMap, input.uv).g;
    surface.metallic = _Metallic * SAMPLE_TEXTURE2D(_MetallicMap, sampler_MetallicMap, input.uv).b;
    surface.occlusion =
        lerp(1.0, SAMPLE_TEXTURE2D(_OcclusionMap, sampler_OcclusionMap, input.uv).r, _OcclusionStrength);
    surface.emission =
        _EmissionColor.rgb * _EmissionStrength * SAMPLE_TEXTURE2D(_EmissionMap, sampler_EmissionMap, input.uv).rgb;

    float3 color = lerp(UniversalFragmentPBR(place, surface).rgb, base.rgb, _Unlit);
    float opacity = base.a * vatGlassOpacity(_Transmission, dot(place.normalWS, place.viewDirectionWS));
    return half4(MixFog(color, input.fog), _ZWrite > 0.5 ? 1.0 : opacity);
}

half4 VatDepthFragment(VatVaryings input) : SV_Target {
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    vatUrpBase(input);
    return half4(input.positionCS.z, 0.0, 0.0, 0.0);
}

half4 VatNormalFragment(VatVaryings input, bool front : SV_IsFrontFace) : SV_Target {
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    vatUrpBase(input);
    return half4(vatUrpNormal(input, front), 0.0);
}

        ENDHLSL

        // The deferred renderer draws a pass of this kind too.
        Pass
        {
            Name "Lit"
            Tags { "LightMode" = "UniversalForwardOnly" }
            Blend [_SrcBlend] [_DstBlend]
            ZWrite [_ZWrite]

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex VatVertex
            #pragma fragment VatLitFragment
            #pragma shader_feature_local_fragment _ALPHATEST_ON
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
            #pragma multi_compile _ _ADDITIONAL_LIGHTS
            #pragma multi_compile _ _FORWARD_PLUS
            #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
            #pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
            #pragma multi_compile_fragment _ _SHADOWS_SOFT
            #pragma multi_compile_fragment _ _SCREEN_SPACE_OCCLUSION
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            ENDHLSL
        }

        Pass
        {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex VatShadowVertex
            #pragma fragment VatDepthFragment
            #pragma shader_feature_local_fragment _ALPHATEST_ON
            #pragma multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW
            #pragma multi_compile_instancing
            ENDHLSL
        }

        Pass
        {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex VatVertex
            #pragma fragment VatDepthFragment
            #pragma shader_feature_local_fragment _ALPHATEST_ON
            #pragma multi_compile_instancing
            ENDHLSL
        }

        Pass
        {
            Name "DepthNormals"
            Tags { "LightMode" = "DepthNormalsOnly" }

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex VatVertex
            #pragma fragment VatNormalFragment
            #pragma shader_feature_local_fragment _ALPHATEST_ON
            #pragma multi_compile_instancing
            ENDHLSL
        }
    }
}
