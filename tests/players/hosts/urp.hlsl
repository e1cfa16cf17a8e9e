// The part of URP's shader library that our shader may use, for an object at the origin. The names are those of
// LitForwardPass.hlsl and ShadowCasterPass.hlsl in Unity-Technologies/Graphics, and of the files that they include.
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define TEXTURE2D(name) Texture2D name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(map, state, uv) map.Sample(state, uv)
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_REVERSED_Z 1
#define UNITY_NEAR_CLIP_VALUE (1.0)

float4 _Time;

struct InputData {
    float3 positionWS, normalWS, viewDirectionWS, bakedGI;
    float4 shadowCoord, shadowMask;
    float2 normalizedScreenSpaceUV;
};

struct SurfaceData {
    float3 albedo, normalTS, emission;
    float metallic, smoothness, occlusion, alpha;
};

float3 TransformObjectToWorld(float3 position) { return position; }
float3 TransformObjectToWorldNormal(float3 normal) { return normal; }
float3 TransformObjectToWorldDir(float3 direction) { return direction; }
float4 TransformWorldToHClip(float3 position) { return float4(0.0, 0.0, 0.0, 1.0); }
float4 TransformWorldToShadowCoord(float3 position) { return float4(position, 0.0); }
float3 ApplyShadowBias(float3 position, float3 normal, float3 toLight) { return position; }
float GetOddNegativeScale() { return 1.0; }
float3 GetWorldSpaceNormalizeViewDir(float3 position) { return normalize(-position); }
float2 GetNormalizedScreenSpaceUV(float4 positionCS) { return positionCS.xy; }
float ComputeFogFactor(float z) { return 0.0; }
float3 MixFog(float3 color, float fog) { return color; }
float3 SampleSH(float3 normal) { return float3(0.25, 0.25, 0.25); }
float3 UnpackNormalScale(float4 packed, float scale) { return packed.xyz * 2.0 - 1.0; }
float4 UniversalFragmentPBR(InputData place, SurfaceData surface) { return float4(surface.albedo, surface.alpha); }
