// Reads what the program wrote into the page.

/** @typedef {[number, number, number]} Vec3 */
/** @typedef {{center: Vec3, size: Vec3}} Box */

/**
 * @typedef {object} Framing
 * @property {Box[]} bulks Around the bulk of the pieces, from the first frame to the last.
 * @property {Box[]} outline Around the single pieces of the bulk that go furthest each way.
 * @property {number} span The diagonal of a box around all the action.
 * @property {boolean} follow
 */

/**
 * @typedef {object} Description
 * @property {string} name
 * @property {string[]} facts
 * @property {number} pieces
 * @property {string[]} pieceNames
 * @property {number} width Of the textures.
 * @property {number} height
 * @property {{space: number, boundsMin: Vec3, boundsMax: Vec3, frames: number, fps: number,
 *     seamless: boolean, accelerations: boolean}} bake The shader core's VatBake.
 * @property {{name: string, first: number, last: number, loops: boolean}[]} clips At least one. One with no
 *     name is the whole bake.
 * @property {Framing} framing
 * @property {number} ground
 * @property {import("./materials.js").Surface[]} surfaces In the order of their triangles.
 * @property {boolean} knowsDepths The cut faces know how far below the outer surface they lie.
 * @property {boolean} [overlays] The page has the code and the data of overlays/.
 * @property {{file: string, stamp: string}} [live] Where to look for news of `bake --watch`.
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof type)) {
        throw new Error(`the page is damaged: it has no ${id}`);
    }
    return found;
}

/** @returns {Description} */
export function readDescription() {
    return JSON.parse(element("description", HTMLScriptElement).text);
}

/**
 * The array that writePageArray wrote under `name`; empty if there is none. Its text leaves the page.
 * @param {string} name
 */
export async function takeArray(name) {
    /** @type {NodeListOf<HTMLScriptElement>} */
    const blocks = document.querySelectorAll(`script[data-array="${name}"]`);
    const words = new Uint32Array([...blocks].reduce((sum, block) => sum + Number(block.dataset.words), 0));
    let filled = 0;
    for (const block of blocks) {
        const count = Number(block.dataset.words);
        joinPlanes(
            await inflate(block.text),
            Number(block.dataset.stride),
            words.subarray(filled, filled + count),
        );
        filled += count;
        block.remove();
    }
    return words;
}

/** @param {string} base64 */
export function bytesOf(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; ++i) {
        bytes[i] = text.charCodeAt(i);
    }
    return bytes;
}

/** @param {string} base64 */
async function inflate(base64) {
    const stream = new Response(bytesOf(base64)).body?.pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * @param {Uint8Array} planes
 * @param {number} stride
 * @param {Uint32Array} words
 */
function joinPlanes(planes, stride, words) {
    const n = words.length;
    for (let i = 0; i < n; ++i) {
        const difference =
            planes[i] | (planes[n + i] << 8) | (planes[2 * n + i] << 16) | (planes[3 * n + i] << 24);
        words[i] = i < stride ? difference : difference + words[i - stride];
    }
}
