// Draws the overlays that are switched on: tints on the pieces, and lines over them.
import { createTexture, Program } from "../gl.js";
import { layers } from "./layers.js";
import { lineWords, poseWords } from "./trace.js";

/** @import {View} from "../camera.js" */
/** @import {Uniforms} from "../gl.js" */
/** @import {Layer} from "./layers.js" */
/** @import {Trace} from "./trace.js" */

const tableWidth = 2048; // Of the textures that hold something for each piece.
const dimmedBrightness = 0.5; // Of the pieces, under lines.

export class Painter {
    #gl;
    #traces;
    #program;
    #rows;
    #poseMap;
    #tintMap;
    #inkBuffer;
    /** @type {Map<Float32Array, WebGLVertexArrayObject>} */
    #vertexArrays = new Map();

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {Trace[]} traces
     */
    constructor(gl, traces) {
        this.#gl = gl;
        this.#traces = traces;
        this.#program = new Program(gl, ["lines.vert"], ["lines.frag"]);
        this.#rows = Math.ceil(Math.max(...traces.map(({ pieces }) => pieces)) / tableWidth);
        this.#poseMap = createTexture(gl, { format: gl.RGBA32F, width: tableWidth, height: 2 * this.#rows });
        this.#tintMap = createTexture(gl, { format: gl.RGBA8, width: tableWidth, height: this.#rows });
        this.#inkBuffer = gl.createBuffer();
    }

    /**
     * A loop's frames run on past its last, so a take is found by where its clip starts.
     * @param {number} clipFirst
     */
    traceOf(clipFirst) {
        return this.#traces.findLast(({ facts }) => facts.first <= clipFirst) ?? this.#traces[0];
    }

    /**
     * What the pieces' shaders need.
     * @param {View} view
     * @param {number} clipFirst
     * @returns {Uniforms}
     */
    tints(view, clipFirst) {
        const gl = this.#gl;
        const trace = this.traceOf(clipFirst);
        const shown = layers.filter(({ id }) => view.layers.includes(id));
        const moment = trace.momentAt(view.frame);
        const tints = new Uint8Array(4 * tableWidth * this.#rows);
        for (const { tint } of shown.toReversed()) {
            for (let piece = 0; tint && piece < trace.pieces; ++piece) {
                tints.set(tint(trace.piece(moment, piece)) ?? [], 4 * piece);
            }
        }
        gl.bindTexture(gl.TEXTURE_2D, this.#tintMap);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, tableWidth, this.#rows, gl.RGBA, gl.UNSIGNED_BYTE, tints);
        const dimmed = shown.some(({ lines }) => lines && trace.lines[lines].length > 0);
        return { tintMap: this.#tintMap, brightness: dimmed ? dimmedBrightness : 1 };
    }

    /**
     * @param {View} view
     * @param {number} clipFirst
     * @param {Uniforms} uniforms
     */
    drawLines(view, clipFirst, uniforms) {
        const gl = this.#gl;
        const shown = layers.filter(({ id, lines }) => lines && view.layers.includes(id));
        if (shown.length === 0) {
            return;
        }
        const trace = this.traceOf(clipFirst);
        const poses = new Float32Array(poseWords * tableWidth * this.#rows);
        trace.putPoses(view.frame, poses);
        gl.bindTexture(gl.TEXTURE_2D, this.#poseMap);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, tableWidth, 2 * this.#rows, gl.RGBA, gl.FLOAT, poses);

        gl.enable(gl.BLEND);
        gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
        gl.disable(gl.CULL_FACE);
        gl.depthMask(false);
        for (const layer of shown) {
            this.#drawLayer(layer, trace, trace.momentAt(view.frame), {
                ...uniforms,
                poseMap: this.#poseMap,
            });
        }
        gl.depthFunc(gl.LESS);
        gl.depthMask(true);
        gl.disable(gl.BLEND);
    }

    /**
     * @param {Layer} layer
     * @param {Trace} trace
     * @param {number} moment
     * @param {Uniforms} uniforms
     */
    #drawLayer({ lines, color, width = 2, hiddenOpacity = 1 }, trace, moment, uniforms) {
        const gl = this.#gl;
        const words = lines && trace.lines[lines];
        if (!words?.length || !color) {
            return;
        }
        const count = words.length / lineWords;
        const colors = new Uint8Array(4 * count);
        for (let line = 0; line < count; ++line) {
            const item = words[(line + 1) * lineWords - 1];
            colors.set(Array.isArray(color) ? color : color(trace, moment, item), 4 * line);
        }
        gl.bindBuffer(gl.ARRAY_BUFFER, this.#inkBuffer);
        gl.bufferData(gl.ARRAY_BUFFER, colors, gl.STREAM_DRAW);
        gl.bindVertexArray(this.#vertexArrayOf(words));
        for (const [test, opacity] of [
            [gl.GREATER, hiddenOpacity],
            [gl.LEQUAL, 1],
        ]) {
            gl.depthFunc(test);
            this.#program.use({ ...uniforms, width, opacity });
            gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
        }
    }

    /**
     * Each line is one instance of a strip.
     * @param {Float32Array} words
     */
    #vertexArrayOf(words) {
        const gl = this.#gl;
        let array = this.#vertexArrays.get(words);
        if (!array) {
            array = gl.createVertexArray();
            this.#vertexArrays.set(words, array);
            gl.bindVertexArray(array);
            gl.bindBuffer(gl.ARRAY_BUFFER, this.#inkBuffer);
            gl.vertexAttribPointer(2, 4, gl.UNSIGNED_BYTE, true, 0, 0);
            gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
            gl.bufferData(gl.ARRAY_BUFFER, words, gl.STATIC_DRAW);
            gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 4 * lineWords, 0);
            gl.vertexAttribPointer(1, 4, gl.FLOAT, false, 4 * lineWords, 16);
            for (const location of [0, 1, 2]) {
                gl.enableVertexAttribArray(location);
                gl.vertexAttribDivisor(location, 1);
            }
        }
        return array;
    }
}
