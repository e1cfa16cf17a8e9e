// Shader Graph Custom Functions that play a VAT 3.0 rigid-body bake made for Unity. MIT licence.
// A shader written by hand can include vat_core.hlsl and make the same calls.
#ifndef RIGIDVAT_UNITY_INCLUDED
#define RIGIDVAT_UNITY_INCLUDED

#include "vat_core.hlsl"

// Positions and directions are in object space, and UV1 to UV3 are the mesh's channels of those names.
// Bounds, FrameCount, Fps and Clip, a first and a last frame, are in the bake's data JSON. Seconds count from the
// clip's first frame.
void RigidVatClip_float(UnityTexture2D Pos, UnityTexture2D Pos2, UnityTexture2D Rot, UnityTexture2D Col,
                        float3 BoundsMin, float3 BoundsMax, float FrameCount, float Fps, bool Loop, bool Smooth,
                        float2 Clip, float Seconds, float3 RestPosition, float3 RestNormal, float3 RestTangent,
                        float2 UV1, float2 UV2, float2 UV3, out float3 Position, out float3 Normal,
                        out float3 Tangent, out float4 Color) {
    VatBake bake;
    bake.space = VAT_SPACE_UNITY;
    bake.boundsMin = BoundsMin;
    bake.boundsMax = BoundsMax;
    bake.frames = max(int(FrameCount + 0.5), 1);
    bake.fps = Fps;
    bake.seamless = Loop;
    bake.accelerations = Smooth;
    bake.bottomUp = true;

    VatPose pose = vatPoseInClip(bake, Clip, float2(UV1.x, 1.0 - UV1.y), Seconds * Fps, Pos.tex, Pos2.tex, Rot.tex,
                                 Col.tex);
    Position = vatPlace(bake, pose, RestPosition, float3(UV2.x, UV3.x, 1.0 - UV3.y));
    Normal = vatTurn(pose, RestNormal);
    Tangent = vatTurn(pose, RestTangent);
    Color = pose.color;
}

// The same for the whole bake.
void RigidVat_float(UnityTexture2D Pos, UnityTexture2D Pos2, UnityTexture2D Rot, UnityTexture2D Col,
                    float3 BoundsMin, float3 BoundsMax, float FrameCount, float Fps, bool Loop, bool Smooth,
                    float Seconds, float3 RestPosition, float3 RestNormal, float3 RestTangent, float2 UV1,
                    float2 UV2, float2 UV3, out float3 Position, out float3 Normal, out float3 Tangent,
                    out float4 Color) {
    RigidVatClip_float(Pos, Pos2, Rot, Col, BoundsMin, BoundsMax, FrameCount, Fps, Loop, Smooth,
                       float2(0.0, FrameCount - 1.0), Seconds, RestPosition, RestNormal, RestTangent, UV1, UV2, UV3,
                       Position, Normal, Tangent, Color);
}

#endif
