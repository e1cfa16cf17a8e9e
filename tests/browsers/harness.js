// One browser tab and one folder for all the tests. Puppeteer drives it, since Playwright needs its own Firefox.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { chromiumFlags, findProgram } from "../../scripts/browser.js";

const patience = 120_000; // Milliseconds. Only a failure waits this long.

export const program =
    process.env.RIGIDVAT ?? fileURLToPath(new URL("../../build/rigidvat", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "rigidvat-browsers-"));

const browser = await puppeteer.launch({
    timeout: patience,
    ...(process.env.PREVIEW_BROWSER === "firefox"
        ? {
              browser: "firefox",
              executablePath: findProgram(process.env.FIREFOX ?? "firefox-esr"),
              headless: false,
              extraPrefsFirefox: { "webgl.force-enabled": true },
          }
        : {
              executablePath: findProgram(process.env.CHROMIUM ?? "chromium"),
              args: [...chromiumFlags, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
          }),
});
export const page = await browser.newPage();
page.setDefaultTimeout(patience);

export const complaints = [];
page.on("pageerror", (error) => complaints.push(error.message));
afterEach(() => assert.deepEqual(complaints.splice(0), []));
after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
});

export const inFolder = (name) => join(folder, name);
export const write = (name, json) => writeFileSync(inFolder(name), JSON.stringify(json));

/** Makes NAME.html. */
export function bake(name, scene, flag = "--preview") {
    write(`${name}.json`, scene);
    execFileSync(program, ["bake", `${name}.json`, "-o", ".", "--quiet", flag], {
        cwd: folder,
        stdio: "pipe",
    });
}

export async function visit(name, { wishes = "paused", width = 560, height = 240 } = {}) {
    await page.goto("about:blank");
    await page.setViewport({ width, height });
    await page.goto(`${pathToFileURL(inFolder(`${name}.html`))}#${wishes}`);
}

export async function open(name, options) {
    await visit(name, options);
    await drawn();
}

/** Waits until the page shows the view as it now is. */
export const drawn = () =>
    page.evaluate(() => window.rigidvat.then(() => new Promise(requestAnimationFrame)));

export const view = () => page.evaluate(async () => (await window.rigidvat).view);
export const camera = () => page.evaluate(async () => (await window.rigidvat).camera());
export const text = (selector) => page.$eval(selector, (found) => found.textContent);
export const boxOf = (selector) => page.$eval(selector, (found) => found.getBoundingClientRect().toJSON());

export async function change(changes) {
    await page.evaluate(async (own) => (await window.rigidvat).change(own), changes);
    await drawn();
}

/** Where points of the world are on the canvas, from 0 to 1. */
export async function project(points) {
    const { matrix } = await camera();
    return points.map((point) => {
        const [x, y, , w] = [0, 1, 2, 3].map((row) =>
            [...point, 1].reduce((sum, v, k) => sum + v * matrix[4 * k + row], 0),
        );
        return [0.5 + x / w / 2, 0.5 - y / w / 2];
    });
}

export async function clickAt(point) {
    const [[x, y]] = await project([point]);
    const { left, top, width, height } = await boxOf("#view");
    await page.mouse.click(Math.round(left + x * width), Math.round(top + y * height));
    await drawn();
}

/** The picture's red, green and blue at points of the world, after `changes` that leave the camera where it is. */
export async function colorsAt(points, changes = {}) {
    return page.evaluate(
        async (places, own) => {
            (await window.rigidvat).picture(own);
            const image = document.getElementById("view"); // Not reduced, so that thin lines keep their colour.
            const pen = new OffscreenCanvas(image.width, image.height).getContext("2d", {
                willReadFrequently: true,
            });
            pen.drawImage(image, 0, 0);
            return places.map(([x, y]) =>
                [...pen.getImageData(x * image.width, y * image.height, 1, 1).data].slice(0, 3),
            );
        },
        await project(points),
        changes,
    );
}

export function assertNear(found, wanted, slack) {
    assert.ok(
        found.every((value, i) => Math.abs(value - wanted[i]) <= slack),
        `${found} is not within ${slack} of ${wanted}`,
    );
}

/** Leaves a screenshot in the folder that $PREVIEW_SHOTS names, if it is set. */
export async function shoot(name) {
    if (process.env.PREVIEW_SHOTS) {
        await page.screenshot({
            path: join(process.env.PREVIEW_SHOTS, `${process.env.PREVIEW_BROWSER}-${name}.png`),
        });
    }
}
