// The overlays that can be switched on, and what their colours mean.

/** @import {LineSet, Trace} from "./trace.js" */

/** @typedef {[number, number, number, number]} Rgba From 0 to 255, as on the screen. */

/**
 * @typedef {object} Layer
 * @property {string} id
 * @property {string} title
 * @property {(trace: Trace) => [string, Rgba][]} legend
 * @property {LineSet} [lines]
 * @property {number} [width] Of its lines, in pixels of the page.
 * @property {number} [hiddenOpacity] Of its lines where something is in front of them.
 * @property {Rgba | ((trace: Trace, moment: number, item: number) => Rgba)} [color] Of its lines.
 * @property {(piece: ReturnType<Trace["piece"]>) => Rgba | undefined} [tint]
 */

/** @type {Record<string, Rgba>} */
const inks = {
    blue: [70, 130, 255, 255],
    cyan: [60, 225, 235, 255],
    green: [90, 235, 110, 255],
    yellow: [255, 225, 60, 255],
    orange: [255, 150, 40, 255],
    red: [255, 50, 50, 255],
    magenta: [255, 90, 230, 255],
    white: [255, 255, 255, 255],
    grey: [130, 135, 145, 255],
    none: [0, 0, 0, 0],
};
const loadInks = [inks.blue, inks.yellow, inks.red];
const partingInks = [inks.white, inks.orange, inks.magenta];
/** @type {Record<string, Rgba>} */
const doingInks = { asleep: inks.blue, held: inks.magenta, fixed: inks.grey, keyframed: inks.green };
const kickFlash = 0.15; // Seconds for which a sudden force is shown as acting.

/** @type {(ink: Rgba, alpha: number) => Rgba} */
const faded = ([r, g, b], alpha) => [r, g, b, alpha];

/**
 * @param {Rgba[]} stops Three.
 * @param {number} share From 0 to 1.
 * @returns {Rgba}
 */
function inkOnRamp(stops, share) {
    const [from, to, t] = share < 0.5 ? [stops[0], stops[1], 2 * share] : [stops[1], stops[2], 2 * share - 1];
    /** @param {number} k */
    const mixed = (k) => from[k] + (to[k] - from[k]) * t;
    return [mixed(0), mixed(1), mixed(2), 255];
}

/** @type {Layer[]} */
export const layers = [
    {
        id: "parts",
        title: "Collision parts",
        lines: "parts",
        color: inks.green,
        width: 1,
        hiddenOpacity: 0.18,
        legend: () => [["", inks.green]],
    },
    {
        id: "load",
        title: "Bonds: peak load",
        lines: "bonds",
        color(trace, moment, bond) {
            const share = trace.load(moment, bond);
            return share < 0 ? inks.none : inkOnRamp(loadInks, share);
        },
        legend: () => loadInks.map((ink, i) => [`${50 * i}%`, ink]),
    },
    {
        id: "breaks",
        title: "Bonds: when they break",
        lines: "bonds",
        color({ partings, breakingOrder }, _, bond) {
            const share = breakingOrder.get(partings[bond]);
            return share === undefined ? faded(inks.blue, 110) : inkOnRamp(partingInks, share);
        },
        legend({ breaking, breakingOrder, facts }) {
            const named = new Set([0, breaking.length >> 1, breaking.length - 1].map((i) => breaking[i]));
            /** @type {[string, Rgba][]} */
            const times = [...breakingOrder]
                .filter(([moment]) => named.has(moment))
                .map(([moment, share]) => [
                    `${facts.times[moment].toFixed(2)} s`,
                    inkOnRamp(partingInks, share),
                ]);
            return [...times, ["never", inks.blue]];
        },
    },
    {
        id: "anchors",
        title: "Anchors",
        lines: "anchors",
        color: inks.red,
        tint: ({ anchored }) => (anchored ? inks.red : undefined),
        legend: () => [["", inks.red]],
    },
    {
        id: "joints",
        title: "Joints",
        lines: "joints",
        color: ({ facts }, moment, joint) =>
            facts.times[moment] >= (facts.jointBreaks[joint] ?? Infinity)
                ? faded(inks.red, 110)
                : inks.magenta,
        legend: () => [
            ["holds", inks.magenta],
            ["broken", inks.red],
        ],
    },
    {
        id: "forces",
        title: "Forces",
        lines: "forces",
        hiddenOpacity: 0.4,
        color({ facts: { forces, times } }, moment, force) {
            const { start, end } = forces[force];
            const acts =
                times[moment] >= start &&
                (times[moment - 1] ?? times[moment]) <= Math.max(end, start + kickFlash);
            return acts ? inks.yellow : faded(inks.grey, 150);
        },
        legend: () => [
            ["acting", inks.yellow],
            ["idle", inks.grey],
        ],
    },
    {
        id: "unexported",
        title: "Bodies not exported",
        lines: "unexported",
        color: inks.cyan,
        hiddenOpacity: 0.4,
        legend: () => [["", inks.cyan]],
    },
    {
        id: "sleep",
        title: "Who is asleep",
        tint: ({ doing }) => doingInks[doing],
        legend: () => Object.entries(doingInks),
    },
];
