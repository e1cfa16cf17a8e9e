#!/usr/bin/env node
// Turns a preview page into a still, a contact sheet or an animated GIF.
// It needs `npm ci` and Chromium, and for a GIF ImageMagick.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { launchChromium, openPreview } from "./browser.js";

const usage = `usage: node scripts/picture.js PAGE.html OUT.png|OUT.jpg|OUT.gif [options]
  --frames A,B,...   the frames to show; otherwise they are spread from --from to --to
  --time S,T,...     the same in seconds from the first frame
  --from A --to B    default: the whole bake
  --count N          pictures on a sheet (6)
  --speed X          of a GIF (1), which has 25 pictures a second
  --size WxH         of each picture (480x300 on a sheet, 720x405 in a GIF)
  --yaw=D --pitch=D  degrees from +Z towards +X (32), and above the horizon (20)
  --zoom X           1 fits the action
  --pan=X,Y,Z        metres
  --by-piece         a colour for each piece
  --layers A,B,...   of a page with overlays: parts, load, breaks, anchors, joints, forces, unexported, sleep
  --camera follow|fixed`;

const gifRate = 25;
const gifEndPause = "4x5"; // Four fifths of a second.

const text = /** @type {const} */ ({ type: "string" });
const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: {
        ...{
            frames: text,
            time: text,
            from: text,
            to: text,
            count: text,
            speed: text,
            size: text,
            layers: text,
        },
        ...{ yaw: text, pitch: text, zoom: text, pan: text, camera: text, "by-piece": { type: "boolean" } },
    },
});
const [pageFile, output = ""] = positionals;
const gif = output.endsWith(".gif");
if (positionals.length !== 2 || !/\.(png|jpe?g|gif)$/.test(output)) {
    console.error(usage);
    process.exit(2);
}

/** @param {{frames: number, fps: number}} bake */
function chooseFrames({ frames, fps }) {
    if (options.frames) {
        return options.frames.split(",").map(Number);
    }
    if (options.time) {
        return options.time.split(",").map((seconds) => Math.min(Number(seconds) * fps, frames - 1));
    }
    const from = Number(options.from ?? 0);
    const span = Number(options.to ?? frames - 1) - from;
    if (gif) {
        const step = (fps * Number(options.speed ?? 1)) / gifRate;
        return Array.from({ length: Math.floor(span / step) + 1 }, (_, i) => from + i * step);
    }
    const count = Number(options.count ?? 6);
    return Array.from({ length: count }, (_, i) => Math.round(from + (span * i) / Math.max(count - 1, 1)));
}

/** The parts of the page's view that the options set. */
function chooseView() {
    const view = {
        yaw: options.yaw && Number(options.yaw),
        pitch: options.pitch && Number(options.pitch),
        zoom: options.zoom && Number(options.zoom),
        pan: options.pan?.split(",").map(Number),
        follow: options.camera && options.camera === "follow",
        byPiece: options["by-piece"],
        layers: options.layers?.split(","),
    };
    return Object.fromEntries(Object.entries(view).filter(([, value]) => value !== undefined));
}

/** @typedef {{frame: number, url: string}} Shot */

/** @type {(file: string, url: string) => void} */
const writeDataUrl = (file, url) => writeFileSync(file, Buffer.from(url.split(",")[1], "base64"));

/**
 * Runs in the browser, which has fonts.
 * @param {{shots: Shot[], type: string}} request
 */
async function contactSheet({ shots, type }) {
    const images = shots.map(({ url }) => Object.assign(new Image(), { src: url }));
    await Promise.all(images.map((image) => image.decode()));
    const { width: w, height: h } = images[0];
    const columns = Math.ceil(Math.sqrt(shots.length));
    const sheet = document.createElement("canvas");
    Object.assign(sheet, { width: w * columns, height: h * Math.ceil(shots.length / columns) });
    const pen = /** @type {CanvasRenderingContext2D} */ (sheet.getContext("2d", { alpha: false }));
    Object.assign(pen, { fillStyle: "#e9edf3", font: "13px sans-serif" });
    for (const [i, image] of images.entries()) {
        const [x, y] = [(i % columns) * w, Math.floor(i / columns) * h];
        pen.drawImage(image, x, y);
        if (shots.length > 1) {
            pen.strokeRect(x, y, w, h);
            pen.fillText(`frame ${Number(shots[i].frame.toFixed(2))}`, x + 8, y + 18);
        }
    }
    return sheet.toDataURL(type, 0.85);
}

/**
 * One undithered palette for all pictures, so that what stands still costs nothing after the first.
 * @param {Shot[]} shots
 */
function writeGif(shots) {
    const folder = mkdtempSync(join(tmpdir(), "rigidvat-picture-"));
    try {
        const files = shots.map((_, i) => join(folder, `${i}.png`));
        shots.forEach(({ url }, i) => writeDataUrl(files[i], url));
        const palette = join(folder, "palette.png");
        const sample = files.filter((_, i) => i % Math.ceil(files.length / 8) === 0);
        execFileSync("convert", [
            ...sample,
            "-append",
            "+dither",
            "-colors",
            "255",
            "-unique-colors",
            palette,
        ]);
        const timed = [
            "-delay",
            `1x${gifRate}`,
            ...files.slice(0, -1),
            "-delay",
            gifEndPause,
            ...files.slice(-1),
        ];
        const packing = ["-alpha", "off", "+dither", "-remap", palette, "-layers", "Optimize", "-loop", "0"];
        execFileSync("convert", [...timed, ...packing, resolve(output)]);
    } finally {
        rmSync(folder, { recursive: true });
    }
}

const [width, height] = (options.size ?? (gif ? "720x405" : "480x300")).split("x").map(Number);
const browser = await launchChromium();
try {
    const page = await browser.newPage({ viewport: { width, height } });
    const remote = await openPreview(page, resolve(pageFile));
    const shots = [];
    for (const frame of chooseFrames(await remote.evaluate(({ description }) => description.bake))) {
        const url = await remote.evaluate(({ picture }, view) => picture(view), { ...chooseView(), frame });
        shots.push({ frame, url });
    }
    if (gif) {
        writeGif(shots);
    } else {
        writeDataUrl(
            output,
            await page.evaluate(contactSheet, {
                shots,
                type: output.endsWith(".png") ? "image/png" : "image/jpeg",
            }),
        );
    }
} finally {
    await browser.close();
}
