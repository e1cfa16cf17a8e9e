// The little linear algebra that two cameras need. Matrices are 4 by 4, stored by columns.

/** @import {Vec3} from "./unpack.js" */
/** @typedef {{right: Vec3, up: Vec3, back: Vec3}} Axes */

/** @type {(a: Vec3, b: Vec3) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec3, b: Vec3, k: number) => Vec3} */
export const plusTimes = (a, b, k) => [a[0] + b[0] * k, a[1] + b[1] * k, a[2] + b[2] * k];

/**
 * The axes of a viewer who stands `yaw` degrees round from +Z towards +X, and `pitch` degrees up.
 * @param {number} yaw
 * @param {number} pitch
 * @returns {Axes}
 */
export function axesAt(yaw, pitch) {
    const [sy, cy, sp, cp] = [yaw, pitch].flatMap((degrees) => {
        const angle = (degrees * Math.PI) / 180;
        return [Math.sin(angle), Math.cos(angle)];
    });
    return { right: [cy, 0, -sy], up: [-sp * sy, cp, -sp * cy], back: [cp * sy, sp, cp * cy] };
}

/**
 * Each row is `weight * dot(axis, point - origin) + constant`.
 * @param {Vec3} origin
 * @param {[axis: Vec3, weight: number, constant: number][]} rows
 */
function matrixOfRows(origin, rows) {
    const full = rows.map(([axis, k, constant]) => [
        ...axis.map((x) => x * k),
        constant - k * dot(axis, origin),
    ]);
    return [0, 1, 2, 3].flatMap((column) => full.map((row) => row[column]));
}

/**
 * From the world to clip space, with no far plane.
 * @param {Vec3} eye
 * @param {Axes} axes
 * @param {[number, number]} slopes The tangents of half the field of view, across and up.
 * @param {number} near
 */
export function perspective(eye, { right, up, back }, slopes, near) {
    return matrixOfRows(eye, [
        [right, 1 / slopes[0], 0],
        [up, 1 / slopes[1], 0],
        [back, -1, -2 * near],
        [back, -1, 0],
    ]);
}

/**
 * @param {Vec3} center
 * @param {Axes} axes
 * @param {number} halfWidth
 * @param {number} halfDepth
 */
export function orthographic(center, { right, up, back }, halfWidth, halfDepth) {
    return matrixOfRows(center, [
        [right, 1 / halfWidth, 0],
        [up, 1 / halfWidth, 0],
        [back, -1 / halfDepth, 0],
        [back, 0, 1],
    ]);
}
