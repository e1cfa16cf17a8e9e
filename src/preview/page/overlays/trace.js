// What the simulation of one take did, as overlays.cpp wrote it.
import { element, takeArray } from "../unpack.js";

/**
 * @typedef {object} TakeFacts
 * @property {number} first Its first frame in the bake.
 * @property {number[]} times Simulated seconds of each moment of the trace, ascending.
 * @property {number[]} moments Which of them each frame shows.
 * @property {number} bonds
 * @property {{body: number, node: string, material: string, surfaces: string[]}[]} labels
 * @property {(number | null)[]} jointBreaks When each broke.
 * @property {{start: number, end: number}[]} forces
 * @property {{impacts: number[], breaks: number[]}} marks How many there are at each frame.
 */

/** @typedef {(typeof lineSets)[number]} LineSet */

const lineSets = /** @type {const} */ (["parts", "unexported", "bonds", "anchors", "joints", "forces"]);
export const doings = ["moving", "asleep", "held", "fixed", "keyframed", "gone"]; // Glimpse::Doing
export const lineWords = 9; // Of an OverlayLine.
export const poseWords = 8; // Position, scale and orientation, after which come ...
const tracedWords = poseWords + 2; // ... the speed and what it is doing.
const recordWords = 3; // Of a PieceRecord.

export class Trace {
    #words;
    #records;
    #momentWords;

    /**
     * @param {TakeFacts} facts
     * @param {Record<string, Float32Array>} arrays
     */
    constructor(facts, { trace, pieces, ...lines }) {
        this.facts = facts;
        /** @type {Record<string, Float32Array>} */
        this.lines = lines;
        this.#words = trace;
        this.#records = pieces;
        this.pieces = pieces.length / recordWords;
        this.#momentWords = this.pieces * tracedWords + facts.bonds;

        /** For each bond, the first moment at which it has parted, or -1. */
        this.partings = new Int32Array(facts.bonds).fill(-1);
        for (let moment = facts.times.length - 1; moment >= 0; --moment) {
            for (let bond = 0; bond < facts.bonds; ++bond) {
                this.partings[bond] = this.load(moment, bond) < 0 ? moment : this.partings[bond];
            }
        }
        /** The moments at which any part, ascending. */
        this.breaking = [...new Set(this.partings)].filter((moment) => moment >= 0).sort((a, b) => a - b);
        /** Where each of those comes among them, from 0 to 1. */
        this.breakingOrder = new Map(
            this.breaking.map((moment, i) => [moment, i / (this.breaking.length - 1 || 1)]),
        );
    }

    /** @param {number} frame Of the bake. */
    momentAt(frame) {
        const { first, moments } = this.facts;
        return moments[Math.min(Math.floor(frame) - first, moments.length - 1)];
    }

    /**
     * The most of its strength that a bond has borne, or -1 once it has parted.
     * @param {number} moment
     * @param {number} bond
     */
    load(moment, bond) {
        return this.#words[moment * this.#momentWords + this.pieces * tracedWords + bond];
    }

    /**
     * @param {number} moment
     * @param {number} piece
     */
    piece(moment, piece) {
        const at = moment * this.#momentWords + piece * tracedWords + poseWords;
        const record = recordWords * piece;
        return {
            speed: this.#words[at],
            doing: doings[this.#words[at + 1]],
            mass: this.#records[record],
            label: this.facts.labels[this.#records[record + 1]],
            anchored: this.#records[record + 2] > 0,
        };
    }

    /**
     * Blends the two frames round `frame`. The orientations are left to be normalised.
     * @param {number} frame
     * @param {Float32Array} poses
     */
    putPoses(frame, poses) {
        const words = this.#words;
        const t = frame % 1;
        let [from, to] = [frame, frame + 1].map((each) => this.momentAt(each) * this.#momentWords);
        for (let piece = 0; piece < this.pieces; ++piece, from += tracedWords, to += tracedWords) {
            let agreement = 0;
            for (let k = 4; k < poseWords; ++k) {
                agreement += words[from + k] * words[to + k];
            }
            for (let k = 0; k < poseWords; ++k) {
                const weight = k >= 4 && agreement < 0 ? -t : t;
                poses[piece * poseWords + k] = words[from + k] * (1 - t) + words[to + k] * weight;
            }
        }
    }
}

export async function readTraces() {
    /** @type {TakeFacts[]} */
    const takes = JSON.parse(element("takes", HTMLScriptElement).text);
    const traces = [];
    for (const [take, facts] of takes.entries()) {
        /** @type {Record<string, Float32Array>} */
        const arrays = {};
        for (const name of ["trace", "pieces", ...lineSets]) {
            arrays[name] = new Float32Array((await takeArray(`take-${take}-${name}`)).buffer);
        }
        traces.push(new Trace(facts, arrays));
    }
    return traces;
}
