// The overlays, on a scene whose loads, speeds and times have closed forms.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
    bake,
    change,
    clickAt,
    colorsAt,
    drawn,
    inFolder,
    open,
    page,
    shoot,
    text,
    view,
    write,
} from "./harness.js";
import { swatchModel } from "./swatches.js";

const model = swatchModel([{ material: { name: "<b>oak" }, translation: [0, 0, 0] }], []);
model.nodes[0].name = "</script>lid";
write("lid.gltf", { ...model, textures: undefined, images: undefined });

const cube = { shape: { box: [1, 1, 1] }, density: 1000 };
const pair = {
    ...cube,
    grid: { count: [1, 2, 1], spacing: [0, 1, 0] },
    anchors: [{ min: [-9, 2.9, -9], max: [9, 9, 9] }],
};
const weight = 1000 * 9.81; // Of a cube, and so the stress on the square metre from which one hangs.
const scene = {
    frames: 60,
    ground: {},
    bodies: [
        { ...pair, position: [-3, 1.5, 0], bonds: { strength: 2 * weight } },
        { ...pair, position: [-1.5, 1.5, 0], bonds: { strength: 1000 * weight } },
        { ...pair, position: [0, 1.5, 0], bonds: { strength: weight / 2, hold_until: 1 } },
        { shape: { mesh: "lid.gltf" }, material: "wood", density: 500, position: [1.5, 3.5, 0] },
        { ...cube, position: [3, 0.5, 0], export: false },
        { ...cube, name: "sign", position: [3, 2.5, 0] },
    ],
    joints: [{ ball: { bodies: ["sign"], position: [3, 3.5, 0] } }],
    forces: [{ blast: { time: 1.5, position: [-2.25, 0.5, 0], radius: 0.4, speed: 1 } }],
};
bake("overlays", scene, "--overlays");

/** Whether the picture has that colour within a few centimetres of a point. */
async function hasInk([x, y, z], ink, changes) {
    const offsets = [-0.02, -0.01, 0, 0.01, 0.02];
    const colors = await colorsAt(
        offsets.flatMap((dx) => offsets.map((dy) => [x + dx, y + dy, z])),
        changes,
    );
    return colors.some((color) => color.every((value, i) => Math.abs(value - ink[i]) < 50));
}

test("each overlay shows where its things are, in the colour of its legend", async () => {
    await open("overlays", { wishes: "paused,bare", width: 420, height: 210 });
    await change({ yaw: 0, pitch: 0 });
    const [blue, yellow, red, white] = [
        [70, 130, 255],
        [255, 225, 60],
        [255, 50, 50],
        [255, 255, 255],
    ];
    for (const [layer, frame, point, ink, wanted = true] of [
        ["load", 20, [-3, 2.2, 0], yellow],
        ["load", 20, [-1.5, 2.2, 0], blue],
        ["load", 20, [0, 2.2, 0], red],
        ["load", 40, [0, 2.2, 0], red, false],
        ["breaks", 0, [0, 2.2, 0], white],
        ["breaks", 0, [-3, 2.2, 0], white, false],
        ["anchors", 0, [-3, 2.5, 0], red],
        ["anchors", 0, [-3, 1.5, 0], red, false],
        ["joints", 0, [3, 3.5, 0], [255, 90, 230]],
        ["forces", 46, [-2.25, 0.5, 0], yellow],
        ["forces", 20, [-2.25, 0.5, 0], yellow, false],
        ["unexported", 0, [3.5, 0.5, 0.5], [60, 225, 235]],
        ["parts", 15, [1.5, 4 - 9.81 / 8, 0.5], [90, 235, 110]],
    ]) {
        assert.equal(
            await hasInk(point, ink, { layers: [layer], frame }),
            wanted,
            `${layer} at frame ${frame}, at ${point}`,
        );
    }
    const [[r, , b]] = await colorsAt([[1.5, 0.5, 0.5]], { layers: ["sleep"], frame: 59 });
    assert.ok(b > r + 60, "the lid has gone to sleep");
});

test("a click gives a piece's node, material, mass and speed, and the keys find the impacts and breaks", async () => {
    await open("overlays", { width: 640, height: 400 });
    await change({ frame: 15 });
    await clickAt([1.5, 3.5 - 9.81 / 8, 0]);
    assert.match(
        await text("#piece-facts"),
        /Node: <\/script>lid\nMaterial: wood\nSurface: <b>oak\nMass: 500 kg\nSpeed: 4\.9[01] m\/s, moving/,
    );

    // The lid falls 3 m, which takes 23.5 frames, and the weak bond is held for 30.
    await page.keyboard.press(".");
    assert.ok([23, 24].includes((await view()).frame));
    await change({ frame: 29 });
    await page.keyboard.press(".");
    assert.ok([30, 31].includes((await view()).frame));

    await page.keyboard.press("o");
    await page.waitForSelector("#layer-load", { visible: true });
    await page.click("#layer-load");
    await page.keyboard.press("5");
    await drawn();
    assert.deepEqual((await view()).layers, ["load", "joints"]);
    await shoot("overlays");
});

test("a page made without overlays has neither their data nor their code", () => {
    bake("plain", scene);
    const [plain, overlaid] = ["plain", "overlays"].map((name) =>
        readFileSync(inFolder(`${name}.html`), "utf8"),
    );
    for (const sign of ["take-0-trace", "class Painter"]) {
        assert.deepEqual([plain.includes(sign), overlaid.includes(sign)], [false, true]);
    }
});
