// The bar of controls, the keys and the labels. Text from the bake is only ever set as text.
import { homeCamera } from "./camera.js";
import { clamp } from "./orbit.js";
import { element } from "./unpack.js";

/** @import {Description} from "./unpack.js" */
/** @import {Viewer} from "./orbit.js" */

const endPause = 0.6; // Seconds that the last frame stays, unless the bake loops.

export class Controls {
    #description;
    #viewer;
    #scrub = element("scrub", HTMLInputElement);
    #speed = element("speed", HTMLSelectElement);
    #chooser = element("clip", HTMLSelectElement);
    #rested = 0;
    playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;

    /**
     * @param {Description} description
     * @param {Viewer} viewer
     */
    constructor(description, viewer) {
        this.#description = description;
        this.#viewer = viewer;
        const { view, change } = viewer;

        /** @type {[id: string, key: string, action: () => void][]} */
        const buttons = [
            ["play", " ", () => this.#setPlaying(!this.playing)],
            ["by-piece", "c", () => change({ byPiece: !view.byPiece })],
            ["follow", "f", () => change({ follow: !view.follow })],
            ["reset", "r", () => change(homeCamera(description.framing))],
        ];
        const keys = new Map([
            ["arrowleft", () => this.#seek(Math.ceil(view.frame) - 1)],
            ["arrowright", () => this.#seek(Math.floor(view.frame) + 1)],
            ["home", () => this.#seek(this.#clip.first)],
            ["end", () => this.#seek(this.#clip.last)],
            ["escape", () => change({ selected: -1 })],
        ]);
        for (const [id, key, action] of buttons) {
            element(id, HTMLButtonElement).addEventListener("click", action);
            keys.set(key, action);
        }
        addEventListener("keydown", (event) => {
            const action = keys.get(event.key.toLowerCase());
            if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
                event.preventDefault();
                action();
            }
        });
        this.#chooser.append(...description.clips.map(({ name }) => new Option(name || "All frames")));
        this.#chooser.hidden = !description.clips.some(({ name }) => name);
        this.#chooser.addEventListener("change", () => {
            const clip = this.#chooser.selectedIndex;
            change({ clip, frame: description.clips[clip].first });
        });
        this.#scrub.addEventListener("input", () => this.#seek(this.#scrub.valueAsNumber));
        element("bar", HTMLElement).hidden = false;
    }

    get #clip() {
        return this.#description.clips[this.#viewer.view.clip];
    }

    /** A loop runs on from its last frame to its first. */
    get #end() {
        return this.#clip.last + (this.#clip.loops ? 1 : 0);
    }

    /** @param {boolean} playing */
    #setPlaying(playing) {
        this.playing = playing;
        this.#viewer.change({});
    }

    /** @param {number} frame */
    #seek(frame) {
        this.playing = false;
        this.#viewer.change({ frame: clamp(frame, this.#clip.first, this.#end) });
    }

    /**
     * Moves the view on, starting again after the end.
     * @param {number} seconds
     */
    advance(seconds) {
        const { fps } = this.#description.bake;
        const { first, loops } = this.#clip;
        const frame = this.#viewer.view.frame + seconds * fps * Number(this.#speed.value);
        this.#rested = frame > this.#end ? this.#rested + seconds : 0;
        const oneShot = this.#rested > endPause ? first : Math.min(frame, this.#end);
        this.#viewer.change({ frame: loops ? first + ((frame - first) % (this.#end - first)) : oneShot });
    }

    /** Brings the controls and labels into line with the view. */
    refresh() {
        const { clip, frame, byPiece, follow, selected } = this.#viewer.view;
        const { bake, pieceNames } = this.#description;
        this.#chooser.selectedIndex = clip;
        Object.assign(this.#scrub, { min: this.#clip.first, max: this.#end, valueAsNumber: frame });
        element("clock", HTMLOutputElement).value =
            `frame ${frame.toFixed(1)} · ${((frame - this.#clip.first) / bake.fps).toFixed(2)} s`;
        for (const [id, pressed] of Object.entries({ play: this.playing, "by-piece": byPiece, follow })) {
            element(id, HTMLButtonElement).setAttribute("aria-pressed", String(pressed));
        }
        element("selection", HTMLElement).hidden = selected < 0;
        setText("piece-number", `Piece ${selected}`);
        setText("piece-name", pieceNames[selected] ?? "");
    }
}

/**
 * Leaves unchanged text alone, so that it can be selected during playback.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
    const label = element(id, HTMLElement);
    if (label.textContent !== text) {
        label.textContent = text;
    }
}
