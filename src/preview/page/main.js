// Starts the page, and draws whenever the view changes.
import { homeCamera } from "./camera.js";
import { Controls, setText } from "./controls.js";
import { attachOrbit, clamp } from "./orbit.js";
import { Renderer } from "./renderer.js";
import { element, readDescription } from "./unpack.js";

/** @import {View} from "./camera.js" */

/**
 * What `await window.rigidvat` gives a script that drives the page.
 * @typedef {Awaited<ReturnType<typeof start>>} Remote
 */

const pixelBudget = 9e6; // Up to this, the canvas has four pixels for each of the page's.
const longestStep = 0.25; // Seconds of playback for one picture, so that a hidden tab does not skip ahead.

/** @param {unknown} error */
function showFailure(error) {
    setText("status", `Cannot play this bake: ${error instanceof Error ? error.message : error}.`);
}

/**
 * Keeps the camera over a reload, as when `bake --watch` has rewritten the page.
 * @param {View} view
 */
function rememberCamera(view) {
    const key = `rigidvat ${location.pathname}`;
    try {
        Object.assign(view, JSON.parse(sessionStorage.getItem(key) ?? "{}"));
    } catch {
        return; // Some browsers give local files no storage.
    }
    addEventListener("pagehide", () => {
        const { yaw, pitch, zoom, pan, byPiece } = view;
        sessionStorage.setItem(key, JSON.stringify({ yaw, pitch, zoom, pan, byPiece }));
    });
}

async function start() {
    const description = readDescription();
    document.title = `${description.name} · rigidvat`;
    setText("name", description.name);
    setText("facts", description.facts.join(" · "));

    const canvas = element("view", HTMLCanvasElement);
    canvas.addEventListener("webglcontextlost", () => showFailure("the GPU was reset; reload the page"));
    const renderer = new Renderer(canvas, description);
    await renderer.load();
    setText("status", "");

    /** @type {View} */
    const view = { ...homeCamera(description.framing), clip: 0, frame: 0, byPiece: false, selected: -1 };
    rememberCamera(view);
    let stale = true;
    /** @type {import("./orbit.js").Viewer} */
    const viewer = {
        view,
        change(changes) {
            Object.assign(view, changes);
            stale = true;
        },
        camera: () => renderer.camera(view),
        pick: (x, y) => renderer.pick(view, x, y),
    };
    const controls = new Controls(description, viewer);
    controls.playing &&= location.hash !== "#paused";
    attachOrbit(canvas, viewer);
    addEventListener("resize", () => viewer.change({}));

    const draw = () => {
        const density = clamp(Math.sqrt(pixelBudget / (canvas.clientWidth * canvas.clientHeight)), 1, 2);
        const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(
            (side) => Math.ceil(side * density) || 1,
        );
        if (canvas.width !== width || canvas.height !== height) {
            Object.assign(canvas, { width, height });
        }
        renderer.draw(view);
        controls.refresh();
        stale = false;
    };

    let last = Infinity;
    /** @param {number} now */
    const tick = (now) => {
        if (controls.playing) {
            controls.advance(Math.min(Math.max(now - last, 0) / 1000, longestStep));
        }
        last = now;
        if (stale) {
            draw();
        }
        requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);

    return {
        description,
        ...viewer,
        /**
         * Changes the view and returns its picture as a PNG data URL.
         * @param {Partial<View>} changes
         */
        picture(changes) {
            viewer.change(changes);
            draw();
            const { clientWidth: width, clientHeight: height } = canvas;
            const reduced = Object.assign(document.createElement("canvas"), { width, height });
            reduced.getContext("2d", { willReadFrequently: true })?.drawImage(canvas, 0, 0, width, height);
            return reduced.toDataURL();
        },
    };
}

const rigidvat = start();
rigidvat.catch(showFailure);
Object.assign(window, { rigidvat });
