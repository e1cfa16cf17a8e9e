// Keeps the camera, the frame and the switches over a reload, as when `bake --watch` has rewritten the page.
import { plusTimes } from "./matrix.js";
import { clamp } from "./orbit.js";

/** @import {Controls} from "./controls.js" */
/** @import {Viewer} from "./orbit.js" */
/** @import {Description} from "./unpack.js" */

/** @typedef {ReturnType<typeof stateToKeep>} Kept */

// A following camera stays where it was unless the action has moved by this share of its distance.
const followSlack = 0.25;

/**
 * What this tab kept of this page under `name`, if anything.
 * @param {string} name
 */
export function recall(name) {
    try {
        return JSON.parse(sessionStorage.getItem(`rigidvat ${name} ${location.pathname}`) ?? "null");
    } catch {
        return null;
    }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function keep(name, value) {
    try {
        sessionStorage.setItem(`rigidvat ${name} ${location.pathname}`, JSON.stringify(value));
    } catch {
        // Some browsers give local files no storage.
    }
}

/**
 * @param {Description} description
 * @param {Viewer} viewer
 * @param {Controls} controls
 */
function stateToKeep({ clips }, { view, camera }, { playing, speed, menuOpen }) {
    const { target, distance } = camera();
    const { name, first } = clips[view.clip];
    return {
        view,
        target,
        distance,
        clipName: name,
        frameInClip: view.frame - first,
        controls: { playing, speed, menuOpen },
    };
}

/**
 * The camera is kept as a place in the world, since zoom and pan count from a framing that each bake has its own of.
 * @param {Kept} kept
 * @param {Description} description
 * @param {Viewer} viewer
 */
function restoreView(kept, { clips, pieces }, { view, change, camera }) {
    const clip = Math.max(
        clips.findIndex(({ name }) => name === kept.clipName),
        0,
    );
    const { first, last } = clips[clip];
    const selected = kept.view.selected < pieces ? kept.view.selected : -1;
    change({ ...kept.view, clip, frame: clamp(first + kept.frameInClip, first, last), selected });
    const { target, distance } = camera();
    const shift = plusTimes(kept.target, target, -1);
    if (!view.follow || Math.hypot(...shift) < followSlack * kept.distance) {
        change({ pan: plusTimes(view.pan, shift, 1), zoom: (view.zoom * distance) / kept.distance });
    }
}

/**
 * @param {Description} description
 * @param {Viewer} viewer
 * @param {Controls} controls
 */
export function keepOverReloads(description, viewer, controls) {
    const [arrival] = performance.getEntriesByType("navigation");
    /** @type {Kept | null} */
    const kept =
        arrival instanceof PerformanceNavigationTiming && arrival.type === "navigate" ? null : recall("view");
    if (kept) {
        restoreView(kept, description, viewer);
        Object.assign(controls, kept.controls);
    }
    addEventListener("pagehide", () => keep("view", stateToKeep(description, viewer, controls)));
}
