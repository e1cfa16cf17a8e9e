// Poses the mesh with the players' core, which works in the target's space. The page is in source space.
layout(location = 0) in vec3 restPosition;
layout(location = 1) in vec3 restNormal;
layout(location = 2) in vec4 restColor;
layout(location = 3) in vec3 pivot;
layout(location = 4) in vec2 lookup;
layout(location = 5) in float pieceNumber; // Below 0 for scenery.
layout(location = 6) in vec2 restUv;
layout(location = 7) in vec2 inside; // The depth below the outer surface, and the frame from which it is seen.

uniform VatBake bake;
uniform sampler2D posMap, pos2Map, rotMap, colMap;
uniform float clipFirst, clipLast;
uniform float frame; // From the clip's first.
uniform mat4 toClip;

out vec3 world;
out vec3 normal;
out vec4 color;
out vec2 uv;
out float depth;
flat out int shut;
flat out int piece;

void main() {
    world = restPosition;
    normal = restNormal;
    color = restColor;
    uv = restUv;
    depth = inside.x;
    shut = int(clipFirst + frame < inside.y);
    piece = int(pieceNumber);
    if (piece >= 0) {
        float units = vatUnitsPerMetre(bake.space);
        VatPose pose = vatPoseInClip(bake, vec2(clipFirst, clipLast), lookup, frame, posMap, pos2Map, rotMap, colMap);
        vec3 placed = vatPlace(bake, pose, vatSwapAxes(bake.space, restPosition) * units, pivot);
        world = vatSwapAxes(bake.space, placed) / units;
        normal = vatSwapAxes(bake.space, vatTurn(pose, vatSwapAxes(bake.space, restNormal)));
        color *= pose.color;
    }
    gl_Position = toClip * vec4(world, 1.0);
}
