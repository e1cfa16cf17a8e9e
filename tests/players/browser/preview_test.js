// Preview pages in Chromium, used as a person would. The argument is the folder that browser_test.cpp fills.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { launchChromium, openPreview } from "../../../scripts/browser.js";

const inFolder = (name) => join(process.argv[2], name);
const truth = JSON.parse(readFileSync(inFolder("truth.json"), "utf8"));
const reference = "pairs/touchdesigner-exr32.html";

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 160, height: 120 } });
const complaints = [];
page.on("pageerror", (error) => complaints.push(error.message));
page.on("console", (message) =>
    /error/.test(message.type()) || /INVALID/.test(message.text()) ? complaints.push(message.text()) : 0,
);
page.on(
    "request",
    (request) => /^data:|^file:.*\.html/.test(request.url()) || complaints.push(request.url()),
);

afterEach(() => assert.deepEqual(complaints.splice(0), []));
after(() => browser.close());

const open = (name, options) => openPreview(page, inFolder(name), options);
const viewOf = (remote) => remote.evaluate(({ view }) => view);

/** The RGBA of the picture of a view. */
function pixelsOf(remote, view) {
    return remote.evaluate(async ({ picture }, changes) => {
        const image = Object.assign(new Image(), { src: picture(changes) });
        await image.decode();
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(image, 0, 0);
        return context.getImageData(0, 0, image.width, image.height).data;
    }, view);
}

const changedShare = (a, b) => a.filter((value, i) => Math.abs(value - b[i]) > 24).length / a.length;

/** Where a point of the world is on the page, from 0 to 1. */
async function onPage(remote, point) {
    const { matrix } = await remote.evaluate(({ camera }) => camera());
    const [x, y, , w] = [0, 1, 2, 3].map((row) =>
        [...point, 1].reduce((sum, v, k) => sum + v * matrix[4 * k + row], 0),
    );
    return [0.5 + x / w / 2, 0.5 - y / w / 2];
}

/** The simulated centre of each piece. */
function centresAt(frame) {
    const { position } = truth.moments.find((moment) => moment.frame === frame);
    return Array.from({ length: 12 }, (_, piece) => {
        const own = [...truth.pieceOfVertex.keys()].filter((vertex) => truth.pieceOfVertex[vertex] === piece);
        return [0, 1, 2].map(
            (axis) => own.reduce((sum, vertex) => sum + position[3 * vertex + axis], 0) / own.length,
        );
    });
}

/** Clicks the piece that is nearest to the camera, which nothing can hide, and returns its number. */
async function clickNearestPiece(remote) {
    const { eye } = await remote.evaluate(({ camera }) => camera());
    const centres = centresAt((await viewOf(remote)).frame);
    const distances = centres.map((centre) => Math.hypot(...centre.map((x, axis) => x - eye[axis])));
    const piece = distances.indexOf(Math.min(...distances));
    const [x, y] = await onPage(remote, centres[piece]);
    const canvas = await page.locator("#view").boundingBox();
    await page.mouse.click(canvas.x + x * canvas.width, canvas.y + y * canvas.height);
    await page.locator("#selection").waitFor();
    return piece;
}

test("every target and format gives the same picture", async () => {
    const remote = await open(reference);
    const late = await pixelsOf(remote, { frame: 10.5 });
    const expected = await pixelsOf(remote, { frame: 9.5 });
    const oneFrame = changedShare(late, expected);
    assert.ok(oneFrame > 0.01, `a frame changes only ${oneFrame}`);
    const pages = readdirSync(inFolder("pairs"));
    assert.equal(pages.length, 18);
    for (const name of pages) {
        const wrong = changedShare(await pixelsOf(await open(`pairs/${name}`), { frame: 9.5 }), expected);
        assert.ok(
            wrong < oneFrame / (name.includes("png") ? 5 : 20),
            `${name}: ${wrong} against ${oneFrame}`,
        );
    }
});

test("10,000 pieces load, and each has its own number", async () => {
    const remote = await open("crowd.html");
    assert.match(await page.textContent("#facts"), /10,?000 pieces/);
    // The last piece and frame lie in the second block of the packed textures.
    const seconds = 29 / 30;
    const centre = [-0.3 + 49.5, 1.2 + seconds - (9.81 / 2) * seconds ** 2, 0.4 + 49.5];
    const picked = await remote.evaluate(({ camera, change, pick }, point) => {
        change({ frame: 29, pitch: 89, zoom: 30 });
        change({ pan: point.map((x, axis) => x - camera().target[axis]) });
        return pick(0.5, 0.5);
    }, centre);
    assert.equal(picked, 9999);
});

for (const [name, facts] of [
    ["houdini", /72 pieces · 150 frames at 30 fps/],
    ["houdini-no-mesh", /316 pieces.*no mesh/],
]) {
    test(`Houdini's export plays: ${name}`, { skip: !existsSync(inFolder(`${name}.html`)) }, async () => {
        const remote = await open(`${name}.html`);
        assert.match(await page.textContent("#facts"), facts);
        assert.ok(
            changedShare(await pixelsOf(remote, { frame: 0 }), await pixelsOf(remote, { frame: 140 })) > 0.02,
        );
    });
}

test("pieces cast shadows on the ground, and can be coloured by number", async () => {
    const remote = await open(reference);
    const view = { frame: 0, yaw: 140, pitch: 50, zoom: 0.4 };
    const baked = await pixelsOf(remote, view);
    const brightnessAt = async (point) => {
        const [x, y] = await onPage(remote, point);
        return baked[4 * (Math.floor(y * 120) * 160 + Math.floor(x * 160)) + 1];
    };
    const [x, y, z] = centresAt(0)[0];
    const [yaw, pitch] = [-38, 46].map((degrees) => (degrees * Math.PI) / 180); // Of the sun.
    const shadow = [x - (y * Math.sin(yaw)) / Math.tan(pitch), 0, z - (y * Math.cos(yaw)) / Math.tan(pitch)];
    assert.ok((await brightnessAt(shadow)) < 0.8 * (await brightnessAt([shadow[0] - 0.6, 0, shadow[2]])));

    await page.keyboard.press("c");
    assert.ok(changedShare(await pixelsOf(remote, {}), baked) > 0.003);
    await page.keyboard.press("c");
    await page.keyboard.press("r");
});

test("the scrubber, the keys, slow motion, the mouse and a click all work", async () => {
    await page.setViewportSize({ width: 560, height: 480 });
    const remote = await open(reference, { bare: false });
    await page.locator("#scrub").fill("7.5");
    await page.keyboard.press("ArrowRight");
    assert.equal((await viewOf(remote)).frame, 8);
    await page.getByText("frame 8.0 · 0.27 s").waitFor();

    const piece = await clickNearestPiece(remote);
    assert.equal(await page.textContent("#piece-number"), `Piece ${piece}`);

    const before = await viewOf(remote);
    await page.mouse.move(300, 200);
    await page.mouse.down();
    await page.mouse.move(200, 220);
    await page.mouse.up();
    await page.mouse.wheel(0, -100);
    await page.waitForFunction(({ view }) => view.zoom > 1, remote);
    const { yaw, pitch, selected } = await viewOf(remote);
    assert.ok(yaw > before.yaw && pitch > before.pitch && selected === piece);
    await page.keyboard.press("r");

    // At a fiftieth of the speed no picture can be a whole frame on from the last, however slow the machine.
    await page.selectOption("#speed", "0.02");
    const step = await remote.evaluate(async ({ view }) => {
        document.getElementById("play").click();
        await new Promise(requestAnimationFrame);
        document.getElementById("play").click();
        return view.frame - 8;
    });
    assert.ok(step > 0 && step < 0.2, `one picture moved ${step} frames`);
});

test("a clip is chosen by name, and playback keeps within it", async () => {
    const markup = readFileSync(inFolder("markup.txt"), "utf8");
    const remote = await open("clips.html", { bare: false });
    assert.deepEqual(await page.locator("#clip option").allTextContents(), ["seed3", markup]);
    const last = await pixelsOf(remote, { frame: 11 });
    assert.equal(changedShare(await pixelsOf(remote, { frame: 11.5 }), last), 0);

    await page.selectOption("#clip", { index: 1 });
    await page.getByText("frame 12.0 · 0.00 s").waitFor();
    assert.ok(changedShare(await pixelsOf(remote, {}), last) > 0.01);
    await page.keyboard.press("ArrowLeft");
    assert.equal((await viewOf(remote)).frame, 12);
    await page.keyboard.press("End");
    assert.equal((await viewOf(remote)).frame, 23);

    await open(reference, { bare: false });
    assert.ok(await page.isHidden("#clip"));
});

test("names full of markup stay text", async () => {
    const markup = readFileSync(inFolder("markup.txt"), "utf8");
    const remote = await open("markup.html");
    await clickNearestPiece(remote);
    assert.equal(await page.textContent("#name"), markup);
    assert.equal(await page.textContent("#piece-name"), `${markup}\uFFFD`);
    assert.ok((await page.title()).startsWith(markup.trim()));
    assert.deepEqual(await page.evaluate(() => [window.hacked, document.images.length]), [undefined, 0]);
});

test("textures too large for the GPU get a message, not a blank page", async () => {
    const html = readFileSync(inFolder(reference), "utf8");
    writeFileSync(inFolder("tall.html"), html.replace(/"height":12/, '"height":1000000'));
    await assert.rejects(open("tall.html"));
    assert.match(await page.textContent("#status"), /12 × 1000000, and this GPU takes at most/);
});
