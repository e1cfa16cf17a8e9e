// Starts the page, and draws whenever the view changes.
import { homeCamera } from "./camera.js";
import { Controls, setText } from "./controls.js";
import { keepOverReloads } from "./keeping.js";
import { followNews } from "./live.js";
import { attachOrbit, clamp } from "./orbit.js";
import { Painter } from "./overlays/painter.js";
import { Panel } from "./overlays/panel.js";
import { readTraces } from "./overlays/trace.js";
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

async function start() {
    const description = readDescription();
    document.title = `${description.name} · rigidvat`;
    setText("name", description.name);
    setText("facts", description.facts.join(" · "));

    const wishes = location.hash.slice(1).split(",");
    document.body.classList.toggle("bare", wishes.includes("bare"));
    if (description.live) {
        followNews(description.live);
    }

    const canvas = element("view", HTMLCanvasElement);
    canvas.addEventListener("webglcontextlost", () => showFailure("the GPU was reset; reload the page"));
    const renderer = new Renderer(canvas, description);
    const damaged = await renderer.load();
    if (damaged > 0) {
        setText("facts", [...description.facts, `damaged images: ${damaged}`].join(" · "));
    }
    renderer.overlays = description.overlays ? new Painter(renderer.gl, await readTraces()) : undefined;
    setText("status", "");

    /** @type {View} */
    const view = {
        ...homeCamera(description.framing),
        clip: 0,
        frame: 0,
        byPiece: false,
        selected: -1,
        layers: [],
        skinColor: "#e8e2d6",
        skinDepth: 0,
    };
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
    controls.playing &&= !wishes.includes("paused");
    const panel = renderer.overlays && new Panel(description, viewer, controls, renderer.overlays);
    keepOverReloads(description, viewer, controls);
    attachOrbit(canvas, viewer);
    new ResizeObserver(() => viewer.change({})).observe(canvas);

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
        panel?.refresh();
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
