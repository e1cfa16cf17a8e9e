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
