// The core of every rigidvat player: poses from the textures of a VAT 3.0 rigid-body bake. MIT licence.
//
// It declares no inputs of its own, and keeps to what GLSL 3.30, GLSL ES 3.00, Godot and (after renaming)
// HLSL have in common: no implicit casts, overloads, struct constructors or one-argument vectors.

// The space of a bake's textures, which is also the space of its mesh once the target has imported it.
const int VAT_SPACE_SOURCE = 0; // Right-handed, Y up, metres: TouchDesigner, Godot, three.js.
const int VAT_SPACE_UNITY = 1;  // Left-handed, Y up, metres.
const int VAT_SPACE_UNREAL = 2; // Left-handed, Z up, centimetres.

// What the textures do not say. All of it is in the bake's data JSON.
struct VatBake {
    int space;
    vec3 boundsMin; // In `space`. Both may be 0 for an unpadded HDR bake with no scale above 1.
    vec3 boundsMax;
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
    vec3 position;
    vec4 rotation;
    float scale;
    vec4 color;
};

// From source axes to those of `space`, and equally back.
vec3 vatSwapAxes(int space, vec3 v) {
    if (space == VAT_SPACE_UNITY) {
        return vec3(-v.x, v.y, v.z);
    }
    return space == VAT_SPACE_UNREAL ? v.xzy : v;
}

// The same for the vector part of a quaternion, which a mirror also negates.
vec3 vatSwapSpin(int space, vec3 v) {
    return vatSwapAxes(space, v) * (space == VAT_SPACE_SOURCE ? 1.0 : -1.0);
}

float vatUnitsPerMetre(int space) {
    return space == VAT_SPACE_UNREAL ? 100.0 : 1.0;
}

// How far past the 0.1 m grid each face lies, in cells. A face that rounding left just inside counts as on it.
vec3 vatPastGrid(vec3 metres) {
    vec3 cells = metres * 10.0;
    return max(cells - floor(cells + max(abs(cells) * 4e-7, 1e-4)), 0.0);
}

VatLayout vatLayoutOf(VatBake bake, ivec2 size) {
    vec3 a = vatSwapAxes(bake.space, bake.boundsMin) / vatUnitsPerMetre(bake.space);
    vec3 b = vatSwapAxes(bake.space, bake.boundsMax) / vatUnitsPerMetre(bake.space);
    vec3 above = vatPastGrid(max(a, b));
    vec3 below = vatPastGrid(-min(a, b));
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
vec4 vatSpin(vec4 from, vec4 to, float turns, float t) {
    if (turns == 0.0) {
        return from;
    }
    float whole = fract(abs(turns));
    float part = fract(abs(turns) * t);
    vec4 blend = from * vatSinPi(whole - part) + to * (sign(turns) * vatSinPi(part));
    if (min(whole, 1.0 - whole) < 1e-4) {
        // The two rotations all but coincide, and so name no axis.
        blend = mix(from, dot(from, to) < 0.0 ? -to : to, t);
    }
    return dot(blend, blend) > 1e-12 ? normalize(blend) : from;
}

// Restores the largest component of a quaternion. Which one that is, in source axes, is the whole part of `index`.
vec4 vatRotation(int space, vec3 stored, float index) {
    vec3 kept = vatSwapSpin(space, stored);
    vec4 q = vec4(kept, sqrt(max(1.0 - dot(kept, kept), 0.0)));
    int dropped = int(index);
    q = dropped == 1 ? q.wyzx : (dropped == 2 ? q.xwzy : (dropped == 3 ? q.xywz : q));
    return vec4(vatSwapSpin(space, q.xyz), q.w);
}

// The pose in one texel, and the revolutions from there to the next frame.
VatPose vatKey(VatBake bake, VatLayout form, ivec2 texel, sampler2D posMap, sampler2D pos2Map, sampler2D rotMap,
               sampler2D colMap, out float turns) {
    vec4 pos = texelFetch(posMap, texel, 0);
    vec4 rot = texelFetch(rotMap, texel, 0);
    vec3 place = pos.xyz;
    if (form.split) {
        place += 0.01 * texelFetch(pos2Map, texel, 0).xyz;
    }
    if (!form.hdr) {
        place = bake.boundsMin + place * (bake.boundsMax - bake.boundsMin);
        rot = (rot * 2.0 - 1.0) * vec4(1.0, 1.0, 1.0, form.maxTurns);
    }
    turns = rot.w;

    VatPose key;
    key.position = place;
    key.rotation = vatRotation(bake.space, rot.xyz, pos.w * 4.0);
    key.scale = form.maxScale * (1.0 - fract(pos.w * 4.0));
    key.color = texelFetch(colMap, min(texel, textureSize(colMap, 0) - 1), 0); // A small white image will do.
    return key;
}

// The first frame of a clip, and how many it has.
ivec2 vatClipSpan(VatBake bake, vec2 clipFrames) {
    int start = clamp(int(clipFrames.x + 0.5), 0, bake.frames - 1);
    return ivec2(start, clamp(int(clipFrames.y + 0.5), start, bake.frames - 1) - start + 1);
}

// `frame` as a clip of `count` frames plays it: held at the ends, or wrapped round.
float vatWithinClip(VatBake bake, float count, float frame) {
    return bake.seamless ? frame - count * floor(frame / count) : clamp(frame, 0.0, count - 1.0);
}

// A piece's pose in a clip, which is a first and a last frame as in the data JSON. `frame` counts from 0 at the
// first, and may be fractional. No texel outside the clip is read: past its last frame it holds, or if `seamless`
// leads back to its first. `lookup` is the second UV set with v pointing down, as in glTF. pos2Map is read only
// for a split position. The bounds triangles get a scale of 0.
VatPose vatPoseInClip(VatBake bake, vec2 clipFrames, vec2 lookup, float frame, sampler2D posMap, sampler2D pos2Map,
                      sampler2D rotMap, sampler2D colMap) {
    ivec2 size = textureSize(posMap, 0);
    VatLayout form = vatLayoutOf(bake, size);

    ivec2 span = vatClipSpan(bake, clipFrames);
    int start = span.x;
    int frames = span.y;
    float now = vatWithinClip(bake, float(frames), frame);
    int first = clamp(int(now), 0, frames - 1);
    int second = bake.seamless ? (first + 1) % frames : min(first + 1, frames - 1);
    float t = clamp(now - float(first), 0.0, 1.0);

    int column = int(lookup.x * float(form.columns));
    int row = min(int(lookup.y * float(form.rows * bake.frames)), form.rows - 1);
    ivec2 lines = ivec2(start + first, start + second) * form.rows + row;
    if (bake.bottomUp) {
        lines = size.y - 1 - lines;
    }
    float turns = 0.0;
    VatPose next = vatKey(bake, form, ivec2(column, lines.y), posMap, pos2Map, rotMap, colMap, turns);
    VatPose pose = vatKey(bake, form, ivec2(column, lines.x), posMap, pos2Map, rotMap, colMap, turns);

    pose.position = mix(pose.position, next.position, t);
    if (bake.accelerations) {
        // The parabola through three frames, written as a sag below the chord so that it always meets both ends.
        vec3 acceleration = vatSwapAxes(bake.space, pose.color.xyz) * vatUnitsPerMetre(bake.space);
        pose.position += acceleration * (0.5 * t * (t - 1.0) / (bake.fps * bake.fps));
        pose.color = vec4(1.0, 1.0, 1.0, mix(pose.color.w, next.color.w, t));
    } else {
        pose.color = mix(pose.color, next.color, t);
    }
    pose.rotation = vatSpin(pose.rotation, next.rotation, turns, t);
    pose.scale = mix(pose.scale, next.scale, t);
    if (lookup.y >= 0.9) {
        pose.position = vec3(0.0, 0.0, 0.0);
        pose.scale = 0.0;
    }
    return pose;
}

// The same with the whole bake as the clip.
VatPose vatPoseAt(VatBake bake, vec2 lookup, float frame, sampler2D posMap, sampler2D pos2Map, sampler2D rotMap,
                  sampler2D colMap) {
    return vatPoseInClip(bake, vec2(0.0, float(bake.frames - 1)), lookup, frame, posMap, pos2Map, rotMap, colMap);
}

// For normals and tangents.
vec3 vatTurn(VatPose pose, vec3 v) {
    return v + 2.0 * cross(pose.rotation.xyz, cross(pose.rotation.xyz, v) + pose.rotation.w * v);
}

// Where a vertex of the rest mesh is. `pivot` is as the mesh's UVs hold it: in source axes and metres.
vec3 vatPlace(VatBake bake, VatPose pose, vec3 rest, vec3 pivot) {
    vec3 centre = vatSwapAxes(bake.space, pivot) * vatUnitsPerMetre(bake.space);
    return pose.position + pose.scale * vatTurn(pose, rest - centre);
}

// What the next two need from a vertex. `inside` is the UV set that the data JSON names as inside_uv, with v as in
// glTF: the depth below the outer surface, and the frame from which the face lies open.
vec2 vatCutFace(VatBake bake, vec2 clipFrames, float frame, vec2 inside) {
    ivec2 span = vatClipSpan(bake, clipFrames);
    return vec2(inside.x, inside.y - (float(span.x) + vatWithinClip(bake, float(span.y), frame)));
}

// Whether a fragment lies in a crack that has yet to open.
bool vatIsUnopened(vec2 cutFace) {
    return cutFace.y > 0.01;
}

// The colour of a fragment, where cut faces show `skin` for `depth` metres below the outer surface.
vec3 vatSkinned(vec3 color, vec2 cutFace, vec3 skin, float depth) {
    return cutFace.x > 1e-6 && cutFace.x < depth ? skin : color;
}

// How much glass covers what lies behind it, where a player can only blend: little head on, and all at a glance.
// `facing` is the cosine between the normal and the way to the eye.
float vatGlassOpacity(float transmission, float facing) {
    float glance = pow(clamp(1.0 - abs(facing), 1e-4, 1.0), 5.0);
    return 1.0 - transmission * 0.8 * (1.0 - glance);
}

// Applies a normal map's `bend` with no tangents, from how the position and the UV (v up) change across a pixel.
vec3 vatBendNormal(vec3 normal, vec3 bend, vec3 placeByX, vec3 placeByY, vec2 uvByX, vec2 uvByY) {
    float side = sign(uvByX.x * uvByY.y - uvByY.x * uvByX.y);
    vec3 alongU = (placeByX * uvByY.y - placeByY * uvByX.y) * side;
    vec3 alongV = (placeByY * uvByX.x - placeByX * uvByY.x) * side;
    alongU -= normal * dot(alongU, normal);
    alongV -= normal * dot(alongV, normal);
    if (min(dot(alongU, alongU), dot(alongV, alongV)) < 1e-30) {
        return normal;
    }
    return normalize(normalize(alongU) * bend.x + normalize(alongV) * bend.y + normal * bend.z);
}
