// Draws the bake: a shadow map, a map of what is close above the ground, then the pieces and the ground,
// and last what is seen through.
import { cameraFor } from "./camera.js";
import { createFramebuffer, createTexture, Program } from "./gl.js";
import { loadSurfaces } from "./materials.js";
import { axesAt, orthographic } from "./matrix.js";
import { takeArray } from "./unpack.js";

/** @import {Description, Vec3} from "./unpack.js" */
/** @import {View} from "./camera.js" */
/** @import {Uniforms} from "./gl.js" */
/** @import {LoadedSurface} from "./materials.js" */

const shadowSide = 2048;
const coverSide = 512;
const sunAxes = axesAt(-38, 46);
const overheadAxes = axesAt(0, 90);
const vertexLayout = [3, 3, 4, 3, 2, 1, 2, 2]; // The fields of PageVertex, in floats.
const passes = { solid: 0, veil: 1, filter: 2, sheen: 3 }; // As pieces.frag numbers them.

export class Renderer {
    #gl;
    #canvas;
    #description;
    #programs;
    #framebuffers;
    #maps;
    #mesh;
    /** @type {LoadedSurface[]} */
    #surfaces = [];
    /** @type {Uniforms} */
    #bakeUniforms = {};
    /** @type {import("./overlays/painter.js").Painter | undefined} */
    overlays;

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {Description} description
     */
    constructor(canvas, description) {
        // The canvas is oversized instead: with some drivers, multisampling lets the cut faces of an unbroken
        // prop show through as cracks.
        const gl = canvas.getContext("webgl2", { alpha: false, antialias: false });
        if (!gl) {
            throw new Error("this browser has no WebGL2");
        }
        this.#gl = gl;
        this.#canvas = canvas;
        this.#description = description;
        this.#mesh = gl.createVertexArray();

        const posed = ["vat_core.glsl", "pieces.vert"];
        this.#programs = {
            pieces: new Program(gl, posed, ["surface.glsl", "lighting.glsl", "pieces.frag"]),
            shadow: new Program(gl, posed, ["surface.glsl", "shadow.frag"]),
            cover: new Program(gl, posed, ["surface.glsl", "cover.frag"]),
            number: new Program(gl, posed, ["surface.glsl", "number.frag"]),
            ground: new Program(gl, ["ground.vert"], ["lighting.glsl", "ground.frag"]),
        };
        const shadowMap = createTexture(gl, {
            format: gl.DEPTH_COMPONENT24,
            width: shadowSide,
            smooth: true,
        });
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
        const coverMap = createTexture(gl, { format: gl.R8, width: coverSide, smooth: true, levels: 5 });
        const tintMap = createTexture(gl, { format: gl.RGBA8, width: 1 });
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
        this.#maps = { shadowMap, coverMap, tintMap };
        this.#framebuffers = {
            shadow: createFramebuffer(gl, { depth: shadowMap }),
            cover: createFramebuffer(gl, { color: coverMap }),
            pick: createFramebuffer(gl, {
                color: createTexture(gl, { format: gl.RGBA8, width: 1 }),
                depth: createTexture(gl, { format: gl.DEPTH_COMPONENT24, width: 1 }),
            }),
        };
    }

    get gl() {
        return this.#gl;
    }

    /** Moves the mesh and the textures from the page to the GPU. Returns how many images are damaged. */
    async load() {
        const gl = this.#gl;
        const { width, height, bake } = this.#description;
        const limit = gl.getParameter(gl.MAX_TEXTURE_SIZE);
        if (Math.max(width, height) > limit) {
            throw new Error(
                `the textures are ${width} × ${height}, and this GPU takes at most ${limit} a side`,
            );
        }
        for (const [key, value] of Object.entries({ ...bake, bottomUp: false })) {
            this.#bakeUniforms[`bake.${key}`] = value;
        }
        for (const name of ["pos", "pos2", "rot", "col"]) {
            this.#bakeUniforms[`${name}Map`] = this.#uploadTexture(
                new Float32Array((await takeArray(name)).buffer),
            );
        }
        this.#uploadMesh(await takeArray("vertices"), await takeArray("triangles"));
        const { surfaces, damaged } = await loadSurfaces(gl, this.#description.surfaces);
        this.#surfaces = surfaces;
        if (gl.getError() !== gl.NO_ERROR) {
            throw new Error("the bake does not fit on this GPU");
        }
        return damaged;
    }

    /** @param {Float32Array} texels None gives one white texel. */
    #uploadTexture(texels) {
        const gl = this.#gl;
        const { width, height } = texels.length ? this.#description : { width: 1, height: 1 };
        const data = texels.length ? texels : new Float32Array(4).fill(1);
        const texture = createTexture(gl, { format: gl.RGBA32F, width, height });
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, data.length / (4 * width), gl.RGBA, gl.FLOAT, data);
        return texture;
    }

    /**
     * @param {Uint32Array} vertices
     * @param {Uint32Array} corners
     */
    #uploadMesh(vertices, corners) {
        const gl = this.#gl;
        gl.bindVertexArray(this.#mesh);
        gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
        gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, corners, gl.STATIC_DRAW);
        const stride = 4 * vertexLayout.reduce((sum, size) => sum + size);
        let offset = 0;
        for (const [location, size] of vertexLayout.entries()) {
            gl.enableVertexAttribArray(location);
            gl.vertexAttribPointer(location, size, gl.FLOAT, false, stride, offset);
            offset += 4 * size;
        }
    }

    /** @param {View} view */
    camera(view) {
        return cameraFor(this.#description, view, this.#canvas.clientWidth / this.#canvas.clientHeight || 1);
    }

    /** @param {View} view */
    draw(view) {
        const gl = this.#gl;
        const plain = this.#uniformsFor(view);
        const uniforms = { ...plain, ...this.overlays?.tints(view, plain.clipFirst) };

        this.#begin(this.#framebuffers.shadow, [0, 0, shadowSide, shadowSide]);
        this.#drawPieces(this.#programs.shadow, { ...uniforms, toClip: uniforms.toShadow }, { cull: false });

        this.#begin(this.#framebuffers.cover, [0, 0, coverSide, coverSide]);
        gl.enable(gl.BLEND);
        gl.blendEquation(gl.MAX);
        this.#drawPieces(this.#programs.cover, { ...uniforms, toClip: uniforms.toCover }, { cull: false });
        gl.blendEquation(gl.FUNC_ADD);
        gl.disable(gl.BLEND);
        gl.bindTexture(gl.TEXTURE_2D, this.#maps.coverMap);
        gl.generateMipmap(gl.TEXTURE_2D);

        this.#begin(null, [0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight], uniforms.backdrop);
        this.#drawPieces(
            this.#programs.pieces,
            { ...uniforms, pass: passes.solid },
            { only: ({ glassy }) => !glassy },
        );
        if (uniforms.eye[1] > uniforms.ground) {
            gl.disable(gl.CULL_FACE);
            gl.bindVertexArray(null);
            this.#programs.ground.use(uniforms);
            gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
        }
        this.#drawSeeThrough(uniforms);
        this.overlays?.drawLines(view, plain.clipFirst, uniforms);
    }

    /**
     * Nothing is sorted. Glass first filters what lies behind it and then adds its own light, and neither step
     * depends on the order. Of a blended material, the parts that hide all were drawn as solid.
     * @param {Uniforms} uniforms
     */
    #drawSeeThrough(uniforms) {
        const gl = this.#gl;
        const { pieces } = this.#programs;
        gl.enable(gl.BLEND);
        gl.depthMask(false);
        gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
        this.#drawPieces(
            pieces,
            { ...uniforms, pass: passes.veil },
            { only: ({ blended, glassy }) => blended && !glassy },
        );
        gl.blendFunc(gl.ZERO, gl.SRC_COLOR);
        this.#drawPieces(pieces, { ...uniforms, pass: passes.filter }, { only: ({ glassy }) => glassy });
        gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_COLOR);
        this.#drawPieces(pieces, { ...uniforms, pass: passes.sheen }, { only: ({ glassy }) => glassy });
        gl.depthMask(true);
        gl.disable(gl.BLEND);
    }

    /**
     * The piece at a point of the canvas, or -1.
     * @param {View} view
     * @param {number} x From 0 at the left to 1 at the right.
     * @param {number} y From 0 at the top to 1 at the bottom.
     */
    pick(view, x, y) {
        const gl = this.#gl;
        const { width, height } = gl.canvas;
        this.#begin(this.#framebuffers.pick, [
            -Math.floor(x * width),
            -Math.floor((1 - y) * height),
            width,
            height,
        ]);
        this.#drawPieces(this.#programs.number, this.#uniformsFor(view));
        const pixel = new Uint8Array(4);
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
        return (pixel[0] | (pixel[1] << 8) | (pixel[2] << 16)) - 1;
    }

    /**
     * The light follows the camera's target and distance, so that shadows sharpen as one zooms in.
     * @param {View} view
     */
    #uniformsFor(view) {
        const { target, distance, eye, matrix } = this.camera(view);
        const { ground, framing } = this.#description;
        const clip = this.#description.clips[view.clip];
        const reach = 0.8 * distance;
        const coverHeight = 0.05 * distance;
        const depth = 2 * (reach + framing.span);
        /** @type {Vec3} */
        const spot = [target[0], ground, target[2]];
        return {
            ...this.#bakeUniforms,
            ...this.#maps,
            "bake.seamless": clip.loops,
            clipFirst: clip.first,
            clipLast: clip.last,
            frame: view.frame - clip.first,
            byPiece: view.byPiece,
            selected: view.selected,
            skinColor: [1, 3, 5].map((at) => (parseInt(view.skinColor.slice(at, at + 2), 16) / 255) ** 2.2),
            skinDepth: view.skinDepth,
            brightness: 1,
            pageSize: [this.#canvas.clientWidth, this.#canvas.clientHeight, 0],
            eye,
            toClip: matrix,
            sun: sunAxes.back,
            toShadow: orthographic(target, sunAxes, reach, depth),
            shadowTexel: (2 * reach) / shadowSide,
            toCover: orthographic(spot, overheadAxes, reach, coverHeight),
            coverHeight,
            ground,
            spot,
            spotRadius: distance + Math.abs(target[1] - ground),
            backdrop: [0.086, 0.102, 0.133],
        };
    }

    /**
     * @param {WebGLFramebuffer | null} framebuffer
     * @param {[number, number, number, number]} viewport
     * @param {number[]} [color]
     */
    #begin(framebuffer, viewport, color = [0, 0, 0]) {
        const gl = this.#gl;
        gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
        gl.viewport(...viewport);
        gl.enable(gl.DEPTH_TEST);
        gl.clearColor(color[0], color[1], color[2], 1);
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    }

    /**
     * @param {Program} program
     * @param {Uniforms} uniforms
     * @param {{cull?: boolean, only?: (surface: LoadedSurface) => boolean}} [options]
     */
    #drawPieces(program, uniforms, { cull = true, only = () => true } = {}) {
        const gl = this.#gl;
        gl.bindVertexArray(this.#mesh);
        for (const surface of this.#surfaces.filter(only)) {
            gl[cull && !surface.twoSided ? "enable" : "disable"](gl.CULL_FACE);
            program.use({ ...uniforms, ...surface.uniforms });
            gl.drawElements(gl.TRIANGLES, 3 * surface.triangles, gl.UNSIGNED_INT, 12 * surface.first);
        }
    }
}
