// Headless Chromium with WebGL2 on the CPU and no traffic of its own, for pictures and for the tests.
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("../src/preview/page/main.js").Remote} Remote */

/** Takes the `chromium` on the PATH, or the program that $CHROMIUM names. */
export function launchChromium() {
    const program = process.env.CHROMIUM ?? "chromium";
    return chromium.launch({
        executablePath: execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim(),
        args: [
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
            "--no-first-run",
            "--use-angle=swiftshader",
            "--enable-unsafe-swiftshader",
        ],
    });
}

/**
 * Opens a preview, paused, and gives a handle on what drives it.
 * @param {import("playwright-core").Page} page
 * @param {string} file
 * @returns {Promise<import("playwright-core").JSHandle<Remote>>}
 */
export async function openPreview(page, file) {
    await page.goto(`${pathToFileURL(file)}#paused`, { timeout: 0 });
    return page.evaluateHandle("window.rigidvat");
}
