// Turns the state of the view into a camera that has the action in frame.
import { axesAt, perspective, plusTimes } from "./matrix.js";

/** @import {Box, Description, Framing, Vec3} from "./unpack.js" */

/**
 * Everything that decides the picture.
 * @typedef {object} View
 * @property {number} clip Which of the description's clips plays.
 * @property {number} frame Of the bake, from 0; may be fractional.
 * @property {number} yaw Degrees from +Z towards +X.
 * @property {number} pitch Degrees above the horizon.
 * @property {number} zoom 1 fits the action.
 * @property {Vec3} pan Metres.
 * @property {boolean} follow
 * @property {boolean} byPiece
 * @property {number} selected A piece, or -1.
 * @property {string[]} layers The overlays that are switched on.
 * @property {string} skinColor "#rrggbb", of the cut faces near the outer surface ...
 * @property {number} skinDepth ... down to this many metres.
 */

/** @typedef {ReturnType<typeof cameraFor>} Camera */

const lensSlope = 0.3; // The tangent of half the field of view, across the shorter side.
const filledShare = 0.88; // How much of the picture the action fills, from its centre.
const followMargin = 1.2;
// How fast a following camera may back away and close in: factors of e over the whole bake.
const [backingRate, closingRate] = [25, 2];
/** @type {Vec3} */
const origin = [0, 0, 0];
const homeAngles = { yaw: 32, pitch: 20 };

/**
 * The camera's part of a view, as it starts.
 * @param {Framing} framing
 */
export function homeCamera({ follow }) {
    return { ...homeAngles, zoom: 1, pan: origin, follow };
}

/**
 * A spline through the path, so that a following camera does not jerk.
 * @param {Vec3[]} path
 * @param {number} share From 0 to 1.
 */
function pointOnPath(path, share) {
    const place = Math.min(Math.max(share, 0), 1) * (path.length - 1);
    const t = place % 1;
    const weights = [(1 - t) ** 3, 3 * t ** 3 - 6 * t * t + 4, 3 * (t + t * t - t ** 3) + 1, t ** 3];
    /** @type {(index: number) => Vec3} */
    const knot = (index) => {
        const inside = Math.min(Math.max(index, 0), path.length - 1);
        const mirrored = path[2 * inside - index] ?? path[inside];
        return plusTimes(path[inside], plusTimes(path[inside], mirrored, -1), 1);
    };
    return weights.reduce(
        (sum, weight, i) => plusTimes(sum, knot(Math.floor(place) + i - 1), weight / 6),
        origin,
    );
}

/**
 * How far a box reaches along a direction.
 * @param {Box} box
 * @param {Vec3} direction
 */
function reachOf({ center, size }, direction) {
    return direction.reduce(
        (sum, part, axis) => sum + part * center[axis] + (Math.abs(part) * size[axis]) / 2,
        0,
    );
}

/**
 * The target and distance at which the boxes just fill the picture. They are fitted from the home angles, so
 * that orbiting does not also zoom.
 * @param {Box[]} boxes
 * @param {[number, number]} slopes
 */
function fitBoxes(boxes, slopes) {
    const { right, up, back } = axesAt(homeAngles.yaw, homeAngles.pitch);
    /** @param {Vec3} direction */
    const reach = (direction) => Math.max(...boxes.map((box) => reachOf(box, direction)));

    // Two opposite planes of the view close in on the boxes, and the eye lies where they meet.
    const [across, upright] = [right, up].map((axis, i) => {
        const [low, high] = [-filledShare * slopes[i], filledShare * slopes[i]];
        const [toLow, toHigh] = [low, high].map((slope) => reach(plusTimes(back, axis, 1 / slope)));
        const depth = (high * toHigh - low * toLow) / (high - low);
        return { depth, offset: high * (toHigh - depth) };
    });
    const middle = (reach(back) - reach(plusTimes(origin, back, -1))) / 2;
    const target = plusTimes(
        plusTimes(plusTimes(origin, right, across.offset), up, upright.offset),
        back,
        middle,
    );
    return { target, distance: Math.max(across.depth, upright.depth) - middle };
}

/**
 * @param {Description} description
 * @param {View} view
 * @param {[number, number]} slopes
 */
function fitAction({ framing: { bulks, outline }, bake }, view, slopes) {
    if (!view.follow) {
        return fitBoxes(outline, slopes);
    }
    const share = view.frame / Math.max(bake.frames - 1, 1);
    const path = bulks.map(({ center }) => center);
    const needed = bulks.map(({ center, size }, i) => {
        // The spline cuts the corner where the bulk lands, so the view takes that in.
        const cut = plusTimes(center, pointOnPath(path, i / Math.max(path.length - 1, 1)), -1);
        const reach = plusTimes(size, [Math.abs(cut[0]), Math.abs(cut[1]), Math.abs(cut[2])], 2);
        return Math.log(followMargin * fitBoxes([{ center: origin, size: reach }], slopes).distance);
    });
    /** @type {Vec3[]} */
    const eased = needed.map((_, i) => {
        const allowed = needed.map(
            (log, j) => log - (j > i ? backingRate * (j - i) : closingRate * (i - j)) / needed.length,
        );
        return [Math.max(...allowed), 0, 0];
    });
    return { target: pointOnPath(path, share), distance: Math.exp(pointOnPath(eased, share)[0]) };
}

/**
 * @param {Description} description
 * @param {View} view
 * @param {number} aspect Width over height.
 */
export function cameraFor(description, view, aspect) {
    /** @type {[number, number]} */
    const slopes = [lensSlope * Math.max(aspect, 1), lensSlope / Math.min(aspect, 1)];
    const fitted = fitAction(description, view, slopes);
    const target = plusTimes(fitted.target, view.pan, 1);
    const distance = fitted.distance / view.zoom;
    const axes = axesAt(view.yaw, view.pitch);
    const eye = plusTimes(target, axes.back, distance);
    return { target, distance, axes, eye, slopes, matrix: perspective(eye, axes, slopes, distance / 100) };
}
