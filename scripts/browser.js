// Headless Chromium with WebGL2 on the CPU and no traffic of its own, for pictures and for the tests.
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("../src/preview/page/main.js").Remote} Remote */

export const chromiumFlags = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
];

/** @param {string} program A path, or a name on the PATH. */
export function findProgram(program) {
    return execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();
}

/** Takes the `chromium` on the PATH, or the program that $CHROMIUM names. */
export function launchChromium() {
    return chromium.launch({
        executablePath: findProgram(process.env.CHROMIUM ?? "chromium"),
        args: chromiumFlags,
    });
}

/**
 * Opens a preview, paused, and gives a handle on what drives it.
 * @param {import("playwright-core").Page} page
 * @param {string} file
 * @param {{bare?: boolean}} [options] A bare page is all picture, with no controls.
 * @returns {Promise<import("playwright-core").JSHandle<Remote>>}
 */
export async function openPreview(page, file, { bare = true } = {}) {
    await page.goto("about:blank"); // Or a page that is open already would not be loaded again.
    await page.goto(`${pathToFileURL(file)}#paused${bare ? ",bare" : ""}`, { timeout: 0 });
    return page.evaluateHandle("window.rigidvat");
}
