// A Godot 4 material that plays a VAT 3.0 rigid-body bake. rigidvat.gd fills in its parameters. MIT licence.
shader_type spatial;

#include "vat_core.gdshaderinc"

group_uniforms surface;
uniform vec4 albedo_color : source_color = vec4(1.0, 1.0, 1.0, 1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white;
uniform float roughness_value : hint_range(0.0, 1.0) = 0.8;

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
    COLOR *= pose.color;
}

void fragment() {
    ALBEDO = albedo_color.rgb * COLOR.rgb * texture(albedo_texture, UV).rgb;
    ROUGHNESS = roughness_value;
}
