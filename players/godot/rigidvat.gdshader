// A Godot 4 material that plays a VAT 3.0 rigid-body bake. rigidvat.gd fills in its parameters. MIT licence.
// It also makes the variants that a surface needs, by defining the VAT_ names below.
shader_type spatial;
render_mode diffuse_burley;
#ifdef VAT_TWO_SIDED
render_mode cull_disabled;
#endif
#ifdef VAT_UNLIT
render_mode unshaded;
#endif
#ifdef VAT_DEPTH_PREPASS
render_mode depth_prepass_alpha;
#endif
#ifndef VAT_FILTER
#define VAT_FILTER filter_linear_mipmap
#endif
#ifndef VAT_REPEAT
#define VAT_REPEAT repeat_enable
#endif

#include "vat_core.gdshaderinc"

group_uniforms surface;
uniform vec4 albedo_color : source_color = vec4(1.0, 1.0, 1.0, 1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white, VAT_FILTER, VAT_REPEAT;
uniform float roughness_value : hint_range(0.0, 1.0) = 0.8;
uniform float metallic_value : hint_range(0.0, 1.0) = 0.0;
// As in glTF: roughness in green, metalness in blue, and occlusion in red.
uniform sampler2D roughness_texture : hint_default_white, VAT_FILTER, VAT_REPEAT;
uniform sampler2D metallic_texture : hint_default_white, VAT_FILTER, VAT_REPEAT;
uniform sampler2D ao_texture : hint_default_white, VAT_FILTER, VAT_REPEAT;
uniform vec4 emission_color : source_color = vec4(0.0, 0.0, 0.0, 1.0);
uniform float emission_energy = 1.0;
uniform sampler2D emission_texture : source_color, hint_default_white, VAT_FILTER, VAT_REPEAT;
#ifdef VAT_NORMAL_MAP
uniform sampler2D normal_texture : hint_normal, VAT_FILTER, VAT_REPEAT;
uniform float normal_scale = 1.0;
#endif
uniform float alpha_cutoff : hint_range(0.0, 1.0) = 0.5;
uniform float transmission : hint_range(0.0, 1.0) = 0.0;
uniform vec2 uv_scale = vec2(1.0, 1.0);
uniform vec2 uv_offset = vec2(0.0, 0.0);
// Cut faces show this colour for so many metres below the outer surface.
uniform vec4 skin_color : source_color = vec4(1.0, 1.0, 1.0, 1.0);
uniform float skin_depth = 0.0;

group_uniforms bake_data;
uniform sampler2D pos_texture : filter_nearest, repeat_disable;
uniform sampler2D pos2_texture : hint_default_black, filter_nearest, repeat_disable;
uniform sampler2D rot_texture : filter_nearest, repeat_disable;
uniform sampler2D col_texture : hint_default_white, filter_nearest, repeat_disable;
uniform vec3 bounds_min;
uniform vec3 bounds_max;
uniform int frame_count = 1;
uniform float frame_rate = 30.0;
uniform bool seamless_loop = false;
uniform bool smooth_trajectories = false;

group_uniforms playback;
// Seconds since the clip's first frame. In a MultiMesh, each instance is behind by the red of its custom data.
uniform float playback_time = 0.0;
// The first and last frame of a clip, as in the data JSON. Without use_clip, the whole bake plays.
uniform bool use_clip = false;
uniform vec2 clip_frames;
// In a MultiMesh, each instance takes those two from the green and blue of its custom data.
uniform bool clip_per_instance = false;

// VAT_INSIDE is where the importer has put the UV set that the data JSON names as inside_uv.
#ifdef VAT_INSIDE
varying vec2 cut_face;
#endif

vec3 srgb_of(vec3 linear) {
    vec3 curve = 1.055 * pow(max(linear, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

void vertex() {
    VatBake bake;
    bake.space = VAT_SPACE_SOURCE;
    bake.boundsMin = bounds_min;
    bake.boundsMax = bounds_max;
    bake.frames = max(frame_count, 1);
    bake.fps = frame_rate;
    bake.seamless = seamless_loop;
    bake.accelerations = smooth_trajectories;
    bake.bottomUp = false;

    float frame = (playback_time - INSTANCE_CUSTOM.x) * frame_rate;
    vec2 played = use_clip ? clip_frames : vec2(0.0, float(bake.frames - 1));
    if (clip_per_instance) {
        played = INSTANCE_CUSTOM.yz;
    }
    VatPose pose = vatPoseInClip(bake, played, UV2, frame, pos_texture, pos2_texture, rot_texture, col_texture);
    // The glTF importer puts TEXCOORD_2 and TEXCOORD_3 side by side in CUSTOM0.
    VERTEX = vatPlace(bake, pose, VERTEX, CUSTOM0.xzw);
    NORMAL = vatTurn(pose, NORMAL);
    TANGENT = vatTurn(pose, TANGENT);
    BINORMAL = vatTurn(pose, BINORMAL);
    UV = UV * uv_scale + uv_offset;
    COLOR *= pose.color;
    // The Compatibility renderer takes the albedo in sRGB.
    if (OUTPUT_IS_SRGB) {
        COLOR.rgb = srgb_of(COLOR.rgb);
    }
#ifdef VAT_INSIDE
    cut_face = vatCutFace(bake, played, frame, VAT_INSIDE);
#endif
}

void fragment() {
    vec4 color = albedo_color * COLOR * texture(albedo_texture, UV);
#ifdef VAT_INSIDE
    if (vatIsUnopened(cut_face)) {
        discard;
    }
    color.rgb = vatSkinned(color.rgb, cut_face, skin_color.rgb, skin_depth);
#endif
    ALBEDO = color.rgb;
    ROUGHNESS = roughness_value * texture(roughness_texture, UV).g;
    METALLIC = metallic_value * texture(metallic_texture, UV).b;
    AO = texture(ao_texture, UV).r;
    EMISSION = emission_color.rgb * texture(emission_texture, UV).rgb * emission_energy;
#ifdef VAT_NORMAL_MAP
    NORMAL_MAP = texture(normal_texture, UV).rgb;
    NORMAL_MAP_DEPTH = normal_scale;
#endif
#if defined(VAT_BLEND)
    ALPHA = color.a * vatGlassOpacity(transmission, dot(NORMAL, VIEW));
#elif defined(VAT_MASK)
    ALPHA = color.a;
    ALPHA_SCISSOR_THRESHOLD = alpha_cutoff;
#endif
}
