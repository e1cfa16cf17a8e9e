// Each part of a glTF material, seen head on in front of a glowing wall. What is right comes from glTF's definitions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, bake, change, colorsAt, open, shoot, write } from "./harness.js";
import { swatchModel } from "./swatches.js";

const [red, green, blue, white, black] = [
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 255],
    [255, 255, 255],
    [0, 0, 0],
];
const grey = [128, 128, 128];
const wall = [255, 255, 0];
const opaque = (rows) => rows.map((row) => row.map((rgb) => [...rgb, 255]));
const images = {
    quarters: opaque([
        [red, green],
        [blue, grey],
    ]),
    rightHalf: [
        [
            [...blue, 0],
            [...blue, 255],
        ],
    ],
    // The sun is up and to the left: these lean left, right, up and down.
    leaning: opaque([
        [
            [38, 128, 218],
            [218, 128, 218],
        ],
        [
            [128, 218, 218],
            [128, 38, 218],
        ],
    ]),
    whiteBlack: opaque([[white, black]]),
};
const use = (name, more) => ({ index: Object.keys(images).indexOf(name), ...more });
const matt = (pbr, more) => ({ pbrMetallicRoughness: { metallicFactor: 0, ...pbr }, ...more });
const unlit = (pbr, more) => matt(pbr, { extensions: { KHR_materials_unlit: {} }, ...more });
const moved = (KHR_texture_transform) =>
    unlit({ baseColorTexture: use("quarters", { extensions: { KHR_texture_transform } }) });

const materials = {
    plain: unlit({ baseColorTexture: use("quarters") }),
    shifted: moved({ offset: [0.5, 0], scale: [1, 0.5] }),
    turned: moved({ rotation: Math.PI / 2 }),
    masked: unlit({ baseColorTexture: use("rightHalf") }, { alphaMode: "MASK" }),
    blended: unlit({ baseColorFactor: [0, 0, 1, 0.5] }, { alphaMode: "BLEND" }),
    twoSided: unlit({ baseColorFactor: [0, 0, 1, 0.5] }, { alphaMode: "BLEND", doubleSided: true }),
    alphaIgnored: unlit({ baseColorFactor: [0, 0, 1, 0.1] }),
    glass: matt(
        { baseColorFactor: [0, 1, 1, 1], roughnessFactor: 0 },
        { extensions: { KHR_materials_transmission: { transmissionFactor: 1 } } },
    ),
    bumpy: matt({}, { normalTexture: use("leaning") }),
    occluded: matt({ baseColorFactor: [0.2, 0.2, 0.2, 1] }, { occlusionTexture: use("whiteBlack") }),
    glowing: matt(
        { baseColorFactor: [0, 0, 0, 1] },
        { emissiveFactor: [1, 0, 0], emissiveTexture: use("whiteBlack") },
    ),
    metal: matt({
        baseColorFactor: [1, 0, 0, 1],
        metallicFactor: 1,
        metallicRoughnessTexture: use("whiteBlack"),
    }),
};
const names = Object.keys(materials);
const placeOf = (index) => [1.5 * (index % 4) - 2.25, 1.5 * Math.floor(index / 4) - 1.5, 0];

/** Top left, top right, bottom left and bottom right of each cube's front. */
async function quartersOfEach() {
    const points = names.flatMap((_, index) => {
        const [x, y] = placeOf(index);
        return [0, 1, 2, 3].map((corner) => [
            x + (corner & 1 ? 0.2 : -0.2),
            y + (corner & 2 ? -0.2 : 0.2),
            0.05,
        ]);
    });
    const colors = await colorsAt(points);
    return Object.fromEntries(names.map((name, index) => [name, colors.slice(4 * index, 4 * index + 4)]));
}

// One plays its GLB, and the other its FBX.
for (const target of ["threejs", "unreal"]) {
    test(`materials look as glTF defines them: ${target}`, async () => {
        const swatches = names.map((name, index) => ({
            material: materials[name],
            translation: placeOf(index),
            scale: [1, 1, 0.1],
        }));
        swatches.push({
            material: unlit({ baseColorFactor: [1, 1, 0, 1] }),
            translation: [0, 0, -0.5],
            scale: [7, 5, 0.1],
        });
        write("swatches.gltf", swatchModel(swatches, Object.values(images)));
        bake(target, {
            frames: 2,
            gravity: [0, 0, 0],
            collisions: false,
            output: { target },
            bodies: [{ shape: { mesh: "swatches.gltf" } }],
        });
        await open(target, { wishes: "paused,bare", width: 240, height: 180 });
        await change({ yaw: 0, pitch: 0 });
        await shoot(`materials-${target}`);
        const seen = await quartersOfEach();

        assertNear(seen.plain.flat(), [red, green, blue, grey].flat(), 2);
        assertNear(seen.shifted.flat(), [green, red, green, red].flat(), 2);
        assertNear(seen.turned.flat(), [blue, red, grey, green].flat(), 2);
        assertNear(seen.masked.flat(), [wall, blue, wall, blue].flat(), 2);
        assertNear(seen.blended[0], [128, 128, 128], 2);
        assertNear(seen.twoSided[0], [64, 64, 191], 2);
        assertNear(seen.alphaIgnored[0], blue, 2);
        assert.ok(
            seen.glass[0][1] > 230 && seen.glass[0][0] < 110,
            `yellow through cyan is ${seen.glass[0]}`,
        );

        const [left, right, up, down] = seen.bumpy.map(([r]) => r);
        assert.ok(left > right + 20 && up > down + 20, `${[left, right, up, down]}`);
        assert.ok(seen.occluded[1][2] < seen.occluded[0][2] - 10, `${seen.occluded}`);
        assert.ok(seen.glowing[0][0] > 200 && seen.glowing[1][0] < 80, `${seen.glowing}`);
        // A metal's reflection has its colour, and any other's is white.
        assert.ok(seen.metal[0][1] < seen.metal[1][1] - 10, `${seen.metal}`);
    });
}

test("a cut face is hidden until it is laid open, and can be given a skin", async () => {
    const model = swatchModel(
        [
            {
                material: unlit({ baseColorFactor: [0, 0, 1, 0.5] }, { alphaMode: "BLEND" }),
                translation: [0, 0, 0],
            },
        ],
        [],
    );
    write("block.gltf", { ...model, textures: undefined, images: undefined });
    const fracture = {
        seeds: [
            [0, 0, -0.25],
            [0, 0, 0.25],
        ],
        inside_depth: true,
        hide_cracks: true,
    };
    // The cube is cut in the plane z = 0, and its front half is thrown off sideways after frame 10.
    bake("cut", {
        frames: 30,
        gravity: [0, 0, 0],
        collisions: false,
        bodies: [{ shape: { mesh: "block.gltf" }, fracture }],
        forces: [{ blast: { time: 0.35, position: [0.1, 0, 0.25], radius: 0.2, speed: 6 } }],
    });
    await open("cut", { wishes: "paused,bare", width: 240, height: 180 });
    await change({ yaw: 0, pitch: 0, follow: false });
    const places = [
        [0, 0, 0],
        [0.44, 0, 0],
    ];
    const [shut] = await colorsAt(places, { frame: 5 });
    const [middle, rim] = await colorsAt(places, { frame: 29, skinColor: "#ff0000", skinDepth: 0.15 });
    assert.ok(shut[0] < 40 && middle[0] > 100, `through the whole cube ${shut}, and on the cut ${middle}`);
    assert.ok(
        middle[1] > middle[0] - 30 && rim[1] < rim[0] - 60,
        `deep down ${middle}, and near the rim ${rim}`,
    );
});
