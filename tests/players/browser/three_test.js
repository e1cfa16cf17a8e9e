// players/three in Chromium, with three's own loaders. The argument is the folder that browser_test.cpp fills.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { launchChromium } from "../../../scripts/browser.js";
import { installPackage } from "./packed.js";

const project = join(import.meta.dirname, "../../..");
installPackage(process.argv[2]);
const imports = {
    "rigidvat-three": "/bakes/node_modules/rigidvat-three/rigidvat.js",
    three: "/node_modules/three/build/three.module.js",
    "three/addons/": "/node_modules/three/examples/jsm/",
};

const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://127.0.0.1").pathname);
    if (path === "/") {
        response.setHeader("Content-Type", "text/html");
        response.end(
            `<link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`,
        );
        return;
    }
    const file = path.startsWith("/bakes/")
        ? join(process.argv[2], path.slice("/bakes".length))
        : join(project, path);
    const contents = await readFile(file).catch(() => undefined);
    response.writeHead(
        contents ? 200 : 404,
        path.endsWith(".js") ? { "Content-Type": "text/javascript" } : {},
    );
    response.end(contents);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));

const browser = await launchChromium();
const page = await browser.newPage();
const complaints = [];
page.on("console", (message) => {
    if (message.type() === "error" || /THREE|INVALID/.test(message.text())) {
        complaints.push(message.text());
    }
});
await page.goto(`http://127.0.0.1:${server.address().port}/`);
const kit = await page.evaluateHandle(() => import("/tests/players/browser/three_scene.js"));

afterEach(() => assert.deepEqual(complaints.splice(0), []));
after(async () => {
    await browser.close();
    server.close();
});

/** How wrong one copy of a bake looks. */
function wrongAt(options) {
    return kit.evaluate(
        async (
            { THREE, VatMesh, loadSample, simulatedMesh, wrongShare },
            { name, frame, late = 0, type, light },
        ) => {
            const { vat, truth } = await loadSample(name);
            const material = new THREE[type ?? "MeshLambertMaterial"]();
            const expected = simulatedMesh(truth, frame, material);
            const played = new VatMesh(vat, { material });
            played.time = expected.time + late / vat.fps;
            return wrongShare(played, [expected], light);
        },
        options,
    );
}

const below = (value, limit) => assert.ok(value < limit, `${value} is not below ${limit}`);

test("the comparison notices a picture that is one frame late", async () => {
    below(0.2, await wrongAt({ name: "exr32", frame: 8, late: 1 }));
});

// Between frames a vertex is a few millimetres off in any format, which changes some pixels along the edges.
for (const [name, limit] of Object.entries({
    exr32: 0.05,
    exr16: 0.05,
    png8x2: 0.07,
    png8: 0.1,
    options: 0.05,
})) {
    test(`shape, colour, shading and shadows between frames: ${name}`, async () => {
        below(await wrongAt({ name, frame: 9.5 }), limit);
    });
}

test("normals turn with the pieces", async () => {
    below(await wrongAt({ name: "exr32", frame: 10, type: "MeshNormalMaterial" }), 0.005);
});

test("a point light's shadows move too", async () => {
    below(await wrongAt({ name: "exr32", frame: 10, light: "lamp" }), 0.005);
});

test("a mesh of two materials keeps both, and needs no colour texture", async () => {
    below(await wrongAt({ name: "shards", frame: 10, type: "MeshNormalMaterial" }), 0.005);
    const drawn = await kit.evaluate(async ({ VatMesh, loadSample, picture, renderer }) => {
        const { vat, truth } = await loadSample("shards");
        const mesh = new VatMesh(vat);
        mesh.castShadow = false;
        picture([mesh]);
        const { calls, triangles } = renderer.info.render;
        return { calls, missing: truth.triangles.length + 2 - triangles };
    });
    assert.deepEqual(drawn, { calls: 3, missing: 0 }); // The ground is one call of two triangles.
});

test("instances have their own places and clocks, which a clone keeps", async () => {
    const wrong = await kit.evaluate(async ({ THREE, VatMesh, loadSample, simulatedMesh, wrongShare }) => {
        const { vat, truth } = await loadSample("exr32");
        const material = new THREE.MeshLambertMaterial();
        const played = new VatMesh(vat, { count: 3, material });
        played.time = 1;
        played.setClockAt(0, 0).setClockAt(1, 0.9, 2).setClockAt(2, 5);
        const expected = [11, 6, 0].map((frame, index) => {
            const mesh = simulatedMesh(truth, frame, material);
            mesh.position.x = 1.2 * (index - 1);
            mesh.rotation.y = index;
            mesh.scale.setScalar(0.7);
            mesh.updateMatrix();
            played.setMatrixAt(index, mesh.matrix);
            return mesh;
        });
        const twin = played.clone();
        const shares = [wrongShare(played, expected)];
        played.time = 0;
        played.dispose();
        return [...shares, wrongShare(twin, expected)];
    });
    below(Math.max(...wrong), 0.005);
});

test("clips play by name, for a mesh or one instance, and hold at their ends", async () => {
    const found = await kit.evaluate(async ({ THREE, VatMesh, loadSample, simulatedMesh, wrongShare }) => {
        const { vat, truth } = await loadSample("clips");
        const material = new THREE.MeshLambertMaterial();
        const played = new VatMesh(vat, { material });
        const wrong = (mesh, frame) => wrongShare(mesh, [simulatedMesh(truth, frame, material)]);
        played.time = 11.5 / 30;
        const shares = [wrong(played, 11)];
        played.clip = "seed4/middle";
        shares.push(wrong(played, 20));
        played.time = 2 / 30;
        shares.push(wrong(played.clone(), 18), wrong(played.setClipAt(0, "seed4").clone(), 14));
        return { shares, frames: played.clone().duration * 30, names: [...vat.clips.keys()] };
    });
    below(Math.max(...found.shares), 0.005);
    assert.equal(found.frames, 4);
    assert.deepEqual(found.names, ["seed3", "seed3/middle", "seed4", "seed4/middle"]);
    await assert.rejects(
        kit.evaluate(async ({ VatMesh, loadSample }) => {
            new VatMesh((await loadSample("clips")).vat).clip = "toString";
        }),
        /no clip "toString"; the bake has seed3, /,
    );
});

test("a looped bake repeats, and a part of it plays once", async () => {
    const shares = await kit.evaluate(async ({ THREE, VatMesh, loadSample, simulatedMesh, wrongShare }) => {
        const { vat, truth } = await loadSample("loop");
        const material = new THREE.MeshLambertMaterial();
        const played = Object.assign(new VatMesh(vat, { material }), { time: 15 / 30 });
        const whole = wrongShare(played, [simulatedMesh(truth, 3, material)]);
        played.clip = "middle";
        return [whole, wrongShare(played, [simulatedMesh(truth, 8, material)])];
    });
    below(Math.max(...shares), 0.005);
});

test("culling keeps a piece that has left the rest pose, drops what is out of sight, and follows a move", async () => {
    const calls = await kit.evaluate(async ({ THREE, VatMesh, camera, loadSample, picture, renderer }) => {
        const { vat, truth } = await loadSample("exr32");
        const mesh = new VatMesh(vat, { material: new THREE.MeshLambertMaterial() });
        mesh.castShadow = false;
        const points = truth.moments.flatMap(({ position }) =>
            Array.from({ length: position.length / 3 }, (_, i) =>
                new THREE.Vector3().fromArray(position, 3 * i),
            ),
        );
        const farthest = points.reduce((a, b) => (a.z > b.z ? a : b));
        const drawsFrom = (x, z) => {
            camera.position.set(x, farthest.y, z);
            camera.lookAt(x, farthest.y, z + 1);
            picture([]);
            const stageCalls = renderer.info.render.calls;
            picture([mesh]);
            return renderer.info.render.calls - stageCalls;
        };
        const before = [drawsFrom(farthest.x, farthest.z - 0.15), drawsFrom(0, 10)];
        mesh.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0, 0, 15));
        return [...before, drawsFrom(0, 10)];
    });
    assert.deepEqual(calls, [1, 0, 1]);
});

const cubes = `/bakes/cubes/${encodeURIComponent("a #b é%20")}.vat.json`;

test("one call loads a manifest, and maps and glass look as on the animated mesh", async () => {
    const found = await kit.evaluate(async ({ animatedMesh, loadVatMesh, wrongShare }, url) => {
        const played = Object.assign(await loadVatMesh(url), { time: 0.2 });
        const plain = await animatedMesh(url.replace(/([^/]*).vat.json/, "extras/$1_animated.glb"), 0.2);
        const share = wrongShare(played, [plain]);
        played.material.forEach((material) => Object.assign(material, { map: null, needsUpdate: true }));
        return { share, bare: wrongShare(played, [plain]), glass: played.material.at(-1).transmission };
    }, cubes);
    below(found.share, 0.01);
    below(0.1, found.bare);
    assert.equal(found.glass, 1);
});

test("cracks in glass, and their shadows, show only once they open, and then with their skin", async () => {
    const found = await kit.evaluate(async ({ loadVatMesh, wrongShare }) => {
        const [hidden, cracked, whole] = await Promise.all(
            ["hidden", "cracked", "whole"].map((name) => loadVatMesh(`/bakes/${name}/pane.vat.json`)),
        );
        const before = { hidden: wrongShare(hidden, [whole]), cracked: wrongShare(cracked, [whole]) };
        hidden.time = cracked.time = 1;
        const opened = wrongShare(hidden, [cracked]);
        hidden.skin.color.set("red");
        hidden.skin.depth = 0.1;
        return { ...before, opened, skin: wrongShare(hidden.clone(), [cracked]) };
    });
    below(Math.max(found.hidden, found.opened), 0.02);
    below(0.05, Math.min(found.cracked, found.skin));
});

test("the player that a bake carries needs no other file", async () => {
    const wrong = await kit.evaluate(async ({ THREE, loadSample, simulatedMesh, wrongShare }) => {
        const { loadVatMesh } = await import("/bakes/exr32/threejs/sample_player.js");
        const material = new THREE.MeshLambertMaterial();
        const expected = simulatedMesh((await loadSample("exr32")).truth, 10, material);
        const played = await loadVatMesh(new URL("/bakes/exr32/sample.vat.json?v=2", location), { material });
        return wrongShare(Object.assign(played, { time: expected.time }), [expected]);
    });
    below(wrong, 0.005);
});

test("JSON that is no manifest is refused with the remedy", async () => {
    await assert.rejects(
        kit.evaluate(({ loadVat }) => loadVat("/bakes/exr32/truth.json")),
        /neither a bake's NAME\.vat\.json/,
    );
});

test("a lower-detail mesh loads by its number", async () => {
    const hasLookup = await kit.evaluate(async ({ loadVat }) =>
        (await loadVat("/bakes/options/data/sample_data.json?v=2", { lod: 1 })).geometry.hasAttribute("uv1"),
    );
    assert.ok(hasLookup);
});

test("a bake for another engine is refused with the remedy", async () => {
    await assert.rejects(wrongAt({ name: "unity", frame: 0 }), /output\.target=threejs/);
});
