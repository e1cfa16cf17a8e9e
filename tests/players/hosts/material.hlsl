// A vertex shader round the call that Shader Graph (with UNITY defined) or Unreal's Custom node makes.
#ifdef UNITY
struct UnityTexture2D {
    Texture2D tex;
};

UnityTexture2D wrap(Texture2D image) {
    UnityTexture2D wrapped;
    wrapped.tex = image;
    return wrapped;
}

#include "unity/rigidvat.hlsl"
#else
#include "unreal/rigidvat.ush"
#endif

Texture2D posMap, pos2Map, rotMap, colMap;

cbuffer Material {
    float3 boundsMin, boundsMax;
    float frameCount, fps, seamless, accelerations, seconds;
    float2 clipFrames;
};

struct Moved {
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float4 color : TEXCOORD2;
    float4 clipPosition : SV_Position;
};

Moved main(float3 position : POSITION, float3 normal : NORMAL, float2 uv1 : TEXCOORD1, float2 uv2 : TEXCOORD2,
           float2 uv3 : TEXCOORD3) {
    Moved moved;
    float3 tangent;
#if defined(UNITY) && defined(VAT_CLIP)
    RigidVatClip_float(wrap(posMap), wrap(pos2Map), wrap(rotMap), wrap(colMap), boundsMin, boundsMax, frameCount, fps,
                       seamless > 0.5, accelerations > 0.5, clipFrames, seconds, position, normal, normal, uv1, uv2,
                       uv3, moved.position, moved.normal, tangent, moved.color);
#elif defined(VAT_CLIP)
    moved.position = position + RigidVatClip(posMap, pos2Map, rotMap, colMap, boundsMin, boundsMax, frameCount, fps,
                                             seamless, accelerations, clipFrames, seconds, position, normal, uv1,
                                             uv2, uv3, moved.normal, moved.color);
#elif defined(UNITY)
    RigidVat_float(wrap(posMap), wrap(pos2Map), wrap(rotMap), wrap(colMap), boundsMin, boundsMax, frameCount, fps,
                   seamless > 0.5, accelerations > 0.5, seconds, position, normal, normal, uv1, uv2, uv3,
                   moved.position, moved.normal, tangent, moved.color);
#else
    moved.position = position + RigidVat(posMap, pos2Map, rotMap, colMap, boundsMin, boundsMax, frameCount, fps,
                                         seamless, accelerations, seconds, position, normal, uv1, uv2, uv3,
                                         moved.normal, moved.color);
#endif
    moved.clipPosition = float4(0.0, 0.0, 0.0, 1.0);
    return moved;
}
