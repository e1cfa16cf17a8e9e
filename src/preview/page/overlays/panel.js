// The overlays' switches, the marks on the timeline and the facts of the piece that was clicked.
import { setText } from "../controls.js";
import { element } from "../unpack.js";
import { layers } from "./layers.js";

/** @import {Controls} from "../controls.js" */
/** @import {Viewer} from "../orbit.js" */
/** @import {Description} from "../unpack.js" */
/** @import {Rgba} from "./layers.js" */
/** @import {Painter} from "./painter.js" */
/** @import {Trace} from "./trace.js" */

const markInks = { breaks: "#ff5a5a", impacts: "#6fc3ff" };
const trackHalfHeight = 4; // Pixels of the slider that marks keep clear of.

/** @param {number} value */
const threeFigures = (value) =>
    Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 9 });

/** @param {[string, Rgba]} entry */
function legendEntry([text, [r, g, b]]) {
    const entry = Object.assign(document.createElement("i"), { textContent: text });
    entry.style.setProperty("--ink", `rgb(${r} ${g} ${b})`);
    return entry;
}

export class Panel {
    #description;
    #viewer;
    #painter;
    #rows;
    #marks = Object.assign(document.createElement("canvas"), { id: "marks" });
    #drawnFor = "";

    /**
     * @param {Description} description
     * @param {Viewer} viewer
     * @param {Controls} controls
     * @param {Painter} painter
     */
    constructor(description, viewer, controls, painter) {
        this.#description = description;
        this.#viewer = viewer;
        this.#painter = painter;
        this.#rows = layers.map((layer, index) => {
            const box = Object.assign(document.createElement("input"), {
                type: "checkbox",
                id: `layer-${layer.id}`,
            });
            const [label, legend] = [document.createElement("label"), document.createElement("small")];
            label.append(box, layer.title, legend);
            label.title = `Key ${index + 1}`;
            const toggle = () => {
                const others = viewer.view.layers.filter((id) => id !== layer.id);
                viewer.change({
                    layers: others.length < viewer.view.layers.length ? others : [...others, layer.id],
                });
            };
            box.addEventListener("change", toggle);
            controls.keys.set(String(index + 1), toggle);
            element("skin", HTMLElement).before(label);
            return { layer, box, legend };
        });
        controls.keys.set(",", () =>
            controls.seek(this.#onsets().findLast((frame) => frame < viewer.view.frame) ?? this.#clip.first),
        );
        controls.keys.set(".", () =>
            controls.seek(this.#onsets().find((frame) => frame > viewer.view.frame) ?? this.#clip.last),
        );
        element("show", HTMLElement).hidden = false;
        const timeline = element("timeline", HTMLElement);
        timeline.prepend(this.#marks);
        timeline.title = "Breaks above, impacts below. Comma and full stop jump between them.";
    }

    get #clip() {
        return this.#description.clips[this.#viewer.view.clip];
    }

    get #trace() {
        return this.#painter.traceOf(this.#clip.first);
    }

    /** The frames at which a run of impacts or of breaks begins. */
    #onsets() {
        const { first, marks } = this.#trace.facts;
        const begins = (/** @type {number} */ frame) =>
            Object.values(marks).some((counts) => counts[frame] && !counts[frame - 1]);
        return [...marks.breaks.keys()].filter(begins).map((frame) => first + frame);
    }

    refresh() {
        const { view } = this.#viewer;
        const trace = this.#trace;
        for (const { layer, box, legend } of this.#rows) {
            box.checked = view.layers.includes(layer.id);
            legend.hidden = !box.checked;
        }
        const layout = [view.clip, this.#marks.clientWidth, this.#marks.clientHeight].join();
        if (layout !== this.#drawnFor) {
            this.#drawnFor = layout;
            this.#drawMarks(trace);
            for (const { layer, box, legend } of this.#rows) {
                box.disabled = layer.lines !== undefined && trace.lines[layer.lines].length === 0;
                legend.replaceChildren(...layer.legend(trace).map(legendEntry));
            }
        }
        if (view.selected >= 0) {
            const { label, mass, speed, doing } = trace.piece(trace.momentAt(view.frame), view.selected);
            const facts = [
                `Body: bodies[${label.body}]`,
                label.node && `Node: ${label.node}`,
                label.material && `Material: ${label.material}`,
                label.surfaces.length > 0 && `Surface: ${label.surfaces.join(", ")}`,
                `Mass: ${mass < 1 ? `${threeFigures(1000 * mass)} g` : `${threeFigures(mass)} kg`}`,
                `Speed: ${speed.toFixed(2)} m/s, ${doing}`,
            ];
            setText("piece-facts", facts.filter(Boolean).join("\n"));
        }
    }

    /**
     * A mark's height goes by the logarithm of its count, so that a lone one shows beside thousands.
     * @param {Trace} trace
     */
    #drawMarks({ facts }) {
        const { clientWidth: width, clientHeight: height } = this.#marks;
        Object.assign(this.#marks, { width: 2 * width, height: 2 * height });
        const pen = /** @type {CanvasRenderingContext2D} */ (this.#marks.getContext("2d"));
        pen.scale(2, 2);
        const { first, last, loops } = this.#clip;
        const step = width / Math.max(last - first + (loops ? 1 : 0), 1);
        const thickness = Math.min(Math.max(step - 0.5, 1), 3);
        for (const kind of /** @type {const} */ (["breaks", "impacts"])) {
            const counts = facts.marks[kind].slice(first - facts.first, last - facts.first + 1);
            const most = counts.reduce((a, b) => Math.max(a, b), 1);
            const way = kind === "breaks" ? -1 : 1;
            pen.fillStyle = markInks[kind];
            for (const [frame, count] of counts.entries()) {
                const tall = ((height / 2 - trackHalfHeight) * Math.log1p(count)) / Math.log1p(most);
                pen.fillRect(
                    frame * step - thickness / 2,
                    height / 2 + way * trackHalfHeight,
                    thickness,
                    way * tall,
                );
            }
        }
    }
}
