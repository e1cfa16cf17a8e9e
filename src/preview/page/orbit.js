// Mouse and touch on the canvas: orbit, pan, zoom and click.
import { plusTimes } from "./matrix.js";

/** @import {Camera, View} from "./camera.js" */

/**
 * @typedef {object} Viewer
 * @property {View} view
 * @property {(changes: Partial<View>) => void} change
 * @property {() => Camera} camera
 * @property {(x: number, y: number) => number} pick
 */

const degreesPerPixel = 0.35;
const clickSlack = 4; // Pixels that a pointer may move and still click.

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Viewer} viewer
 */
export function attachOrbit(canvas, { view, change, camera, pick }) {
    /** @type {Map<number, PointerEvent>} */
    const pointers = new Map();
    let travel = 0;

    /** @param {number} factor */
    const zoom = (factor) => change({ zoom: clamp(view.zoom * factor, 0.01, 1000) });

    /** @type {(dx: number, dy: number) => void} */
    const pan = (dx, dy) => {
        const { axes, distance, slopes } = camera();
        const metresPerPixel = (2 * distance * slopes[1]) / canvas.clientHeight;
        change({
            pan: plusTimes(
                plusTimes(view.pan, axes.right, -dx * metresPerPixel),
                axes.up,
                dy * metresPerPixel,
            ),
        });
    };

    canvas.addEventListener("pointerdown", (event) => {
        canvas.setPointerCapture(event.pointerId);
        pointers.set(event.pointerId, event);
        travel = pointers.size === 1 && event.button === 0 ? 0 : Infinity;
    });

    canvas.addEventListener("pointermove", (event) => {
        const before = pointers.get(event.pointerId);
        if (!before) {
            return;
        }
        pointers.set(event.pointerId, event);
        const [dx, dy] = [event.x - before.x, event.y - before.y];
        const other = [...pointers.values()].find((pointer) => pointer !== event);
        travel += Math.hypot(dx, dy);
        if (other) {
            /** @param {PointerEvent} pointer */
            const spread = (pointer) => Math.max(Math.hypot(pointer.x - other.x, pointer.y - other.y), 1);
            zoom(spread(event) / spread(before));
            pan(dx / 2, dy / 2);
        } else if (event.shiftKey || event.buttons !== 1) {
            pan(dx, dy);
        } else {
            change({
                yaw: view.yaw - dx * degreesPerPixel,
                pitch: clamp(view.pitch + dy * degreesPerPixel, -89, 89),
            });
        }
    });

    canvas.addEventListener("pointerup", (event) => {
        if (pointers.delete(event.pointerId) && travel < clickSlack) {
            const { left, top, width, height } = canvas.getBoundingClientRect();
            change({ selected: pick((event.x - left) / width, (event.y - top) / height) });
        }
    });
    canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => {
        event.preventDefault();
        zoom(Math.exp(-clamp(event.deltaY, -120, 120) / 700));
    });
}
