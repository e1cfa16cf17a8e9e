// A complete lit shader for the Universal Render Pipeline that plays a VAT 3.0 rigid-body bake. MIT licence.
// The bake's and the playback's properties have the names of the SideFX Labs graph, so a script drives either.
Shader "rigidvat/URP"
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
#include "rigidvat_urp.hlsl"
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
