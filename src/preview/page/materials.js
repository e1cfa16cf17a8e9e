// Makes the bake's materials ready to draw: their images as textures, and the rest as uniforms.
import { createTexture } from "./gl.js";
import { bytesOf, element } from "./unpack.js";

/** @import {Uniforms} from "./gl.js" */

/**
 * @typedef {object} ImageMap
 * @property {number} image
 * @property {number[]} uvRows Two rows that take (u, v, 1) to the image.
 * @property {[number, number]} wrap As WebGL numbers them.
 * @property {boolean} blocky
 */

/**
 * @typedef {object} Surface
 * @property {number} triangles
 * @property {(ImageMap | null)[]} maps In the order of `mapRoles`.
 * @property {boolean} twoSided
 * @property {Uniforms & {alphaMode: number, transmission: number}} factors As surface.glsl names them.
 */

/** @typedef {Awaited<ReturnType<typeof loadSurfaces>>["surfaces"][number]} LoadedSurface */

const mapRoles = ["base", "normal", "metalRough", "occlusion", "emissive"];
const colorRoles = ["base", "emissive"];
const blendMode = 2;
const largestImageSide = 4096; // Larger ones are reduced, since a few of them fill a GPU.
const anisotropy = 8;

/**
 * Null if the browser cannot decode it.
 * @param {number} index
 * @param {number} limit Of each side.
 */
async function decodeImage(index, limit) {
    const file = new Blob([bytesOf(element(`image-${index}`, HTMLScriptElement).text)]);
    /** @type {ImageBitmapOptions} */
    const asStored = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
    try {
        const image = await createImageBitmap(file, asStored);
        if (Math.max(image.width, image.height) <= limit) {
            return image;
        }
        const [resizeWidth, resizeHeight] = [image.width, image.height].map((side) => Math.min(side, limit));
        image.close();
        return await createImageBitmap(file, {
            ...asStored,
            resizeWidth,
            resizeHeight,
            resizeQuality: "high",
        });
    } catch {
        return null;
    }
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {ImageMap} map
 * @param {boolean} isColor
 */
async function uploadImage(gl, { image, wrap, blocky }, isColor) {
    const bitmap = await decodeImage(image, Math.min(largestImageSide, gl.getParameter(gl.MAX_TEXTURE_SIZE)));
    if (!bitmap) {
        return null;
    }
    const { width, height } = bitmap;
    const levels = Math.floor(Math.log2(Math.max(width, height))) + 1;
    const format = isColor ? gl.SRGB8_ALPHA8 : gl.RGBA8;
    const texture = createTexture(gl, { format, width, height, smooth: !blocky, levels });
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
    bitmap.close();
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(
        gl.TEXTURE_2D,
        gl.TEXTURE_MIN_FILTER,
        blocky ? gl.NEAREST_MIPMAP_LINEAR : gl.LINEAR_MIPMAP_LINEAR,
    );
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrap[0]);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrap[1]);
    const sharpening = gl.getExtension("EXT_texture_filter_anisotropic");
    if (sharpening && !blocky) {
        gl.texParameterf(gl.TEXTURE_2D, sharpening.TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
    }
    return texture;
}

/**
 * A material goes without an image that is damaged, and `damaged` counts those.
 * @param {WebGL2RenderingContext} gl
 * @param {Surface[]} described
 */
export async function loadSurfaces(gl, described) {
    const blank = createTexture(gl, { format: gl.RGBA8, width: 1 });
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    /** @type {Map<string, WebGLTexture | null>} */
    const textures = new Map();
    const damaged = new Set();
    const surfaces = [];
    let first = 0;
    for (const { triangles, maps, twoSided, factors } of described) {
        /** @type {Uniforms} */
        const uniforms = {
            ...factors,
            "uvRows[0]": maps.flatMap((map) => map?.uvRows ?? [0, 0, 0, 0, 0, 0]),
        };
        let present = 0;
        for (const [index, map] of maps.entries()) {
            const isColor = colorRoles.includes(mapRoles[index]);
            const key = JSON.stringify([map?.image, map?.wrap, map?.blocky, isColor]);
            if (map && !textures.has(key)) {
                textures.set(key, await uploadImage(gl, map, isColor));
            }
            const texture = textures.get(key);
            if (map && !texture) {
                damaged.add(map.image);
            }
            uniforms[`${mapRoles[index]}Map`] = texture ?? blank;
            present |= texture ? 1 << index : 0;
        }
        uniforms.mapsPresent = present;
        const [glassy, blended] = [factors.transmission > 0, factors.alphaMode === blendMode];
        surfaces.push({ first, triangles, twoSided, glassy, blended, uniforms });
        first += triangles;
    }
    return { surfaces, damaged: damaged.size };
}
