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
    /** @type {Map<string, () => void>} */
    keys = new Map();
    menuOpen = false;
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
            ["back", "arrowleft", () => this.#step(Math.ceil(view.frame) - 1)],
            ["forward", "arrowright", () => this.#step(Math.floor(view.frame) + 1)],
            ["by-piece", "c", () => change({ byPiece: !view.byPiece })],
            ["follow", "f", () => change({ follow: !view.follow, pan: [0, 0, 0] })],
            ["reset", "r", () => change(homeCamera(description.framing))],
            ["show", "o", () => this.#toggleMenu()],
        ];
        this.keys.set("home", () => this.seek(this.#clip.first));
        this.keys.set("end", () => this.seek(this.#clip.last));
        this.keys.set("escape", () => change({ selected: -1 }));
        for (const [id, key, action] of buttons) {
            element(id, HTMLButtonElement).addEventListener("click", action);
            this.keys.set(key, action);
        }
        addEventListener("keydown", (event) => {
            const action = this.keys.get(event.key.toLowerCase());
            if (action && !event.ctrlKey && !event.metaKey && !event.altKey && !focusTakes(event)) {
                event.preventDefault();
                action();
            }
        });
        // What is clicked does not keep the focus, so that Space goes on playing and pausing.
        addEventListener("click", ({ detail, target }) => {
            if (
                detail > 0 &&
                target instanceof HTMLElement &&
                target.matches("button, summary, [type=checkbox]")
            ) {
                target.blur();
            }
        });
        this.#attachSkin();
        attachHint();
        this.#chooser.append(...description.clips.map(({ name }) => new Option(name || "All frames")));
        this.#chooser.hidden = !description.clips.some(({ name }) => name);
        this.#chooser.addEventListener("change", () => {
            const clip = this.#chooser.selectedIndex;
            change({ clip, frame: description.clips[clip].first });
        });
        this.#scrub.addEventListener("input", () => this.seek(this.#scrub.valueAsNumber));
        for (const id of ["bar", "switches", "help"]) {
            element(id, HTMLElement).hidden = false;
        }
    }

    #attachSkin() {
        const { knowsDepths } = this.#description;
        const [color, depth] = ["skin-color", "skin-depth"].map((id) => element(id, HTMLInputElement));
        element("skin", HTMLElement).hidden = element("show", HTMLElement).hidden = !knowsDepths;
        element("skin", HTMLElement).addEventListener("input", () =>
            this.#viewer.change({ skinColor: color.value, skinDepth: (depth.valueAsNumber || 0) / 1000 }),
        );
    }

    #toggleMenu() {
        this.menuOpen = !this.menuOpen;
        this.#viewer.change({});
    }

    get speed() {
        return this.#speed.value;
    }

    set speed(value) {
        this.#speed.value = value;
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

    /**
     * In a loop, a step past one end comes in at the other.
     * @param {number} frame
     */
    #step(frame) {
        const { first, last, loops } = this.#clip;
        const count = last - first + 1;
        this.seek(loops ? first + ((frame - first + count) % count) : frame);
    }

    /** @param {number} frame */
    seek(frame) {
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
        const { clip, frame, byPiece, follow, selected, skinColor, skinDepth } = this.#viewer.view;
        const { bake, pieceNames } = this.#description;
        this.#chooser.selectedIndex = clip;
        Object.assign(this.#scrub, { min: this.#clip.first, max: this.#end, valueAsNumber: frame });
        element("clock", HTMLOutputElement).value =
            `frame ${frame.toFixed(1)} · ${((frame - this.#clip.first) / bake.fps).toFixed(2)} s`;
        const show = this.menuOpen && !element("show", HTMLElement).hidden;
        element("menu", HTMLElement).hidden = !show;
        if (!element("skin", HTMLElement).contains(document.activeElement)) {
            element("skin-color", HTMLInputElement).value = skinColor;
            element("skin-depth", HTMLInputElement).value = String(Number((skinDepth * 1000).toPrecision(6)));
        }
        for (const [id, pressed] of Object.entries({
            play: this.playing,
            "by-piece": byPiece,
            follow,
            show,
        })) {
            element(id, HTMLButtonElement).setAttribute("aria-pressed", String(pressed));
        }
        element("selection", HTMLElement).hidden = selected < 0;
        setText("piece-number", `Piece ${selected}`);
        setText("piece-name", pieceNames[selected] ?? "");
    }
}

/**
 * Whether the control that has the focus does something of its own with a key.
 * @param {KeyboardEvent} event
 */
function focusTakes({ key, target }) {
    const users = key === " " ? "button, summary, select, input:not(#scrub)" : "select, [type=number]";
    return (key === " " || key.length > 1) && target instanceof Element && target.matches(users);
}

/** The hint and the size of the controls suit fingers if there are any. The hint goes once it is acted on. */
function attachHint() {
    document.body.classList.toggle("fingers", matchMedia("(any-pointer: coarse)").matches);
    element("view", HTMLElement).addEventListener("pointerup", ({ pointerType }) => {
        element("help", HTMLElement).hidden = true;
        if (pointerType === "touch") {
            document.body.classList.add("fingers");
        }
    });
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
