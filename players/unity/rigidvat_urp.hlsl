// The programs of rigidvat_urp.shader. MIT licence.
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

#include "vat_core.hlsl"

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
