// Thin helpers over WebGL2.
import { element } from "./unpack.js";

/** @typedef {Record<string, number | boolean | number[] | WebGLTexture>} Uniforms */

/** A shader program that takes its uniforms by name. */
export class Program {
    #gl;
    #program;
    #uniforms;

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {string[]} vertexFiles Of those in the page, joined in order.
     * @param {string[]} fragmentFiles
     */
    constructor(gl, vertexFiles, fragmentFiles) {
        const program = gl.createProgram();
        gl.attachShader(program, compileShader(gl, gl.VERTEX_SHADER, vertexFiles));
        gl.attachShader(program, compileShader(gl, gl.FRAGMENT_SHADER, fragmentFiles));
        gl.linkProgram(program);
        if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
            const logs = gl.getAttachedShaders(program)?.map((shader) => gl.getShaderInfoLog(shader));
            throw new Error(`a shader failed: ${gl.getProgramInfoLog(program)} ${logs?.join(" ")}`);
        }
        this.#gl = gl;
        this.#program = program;
        this.#uniforms = Array.from(
            { length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) },
            (_, i) => {
                const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, i));
                return { name, type, location: gl.getUniformLocation(program, name) };
            },
        );
    }

    /** @param {Uniforms} values Those that the program does not use are passed over. */
    use(values) {
        const gl = this.#gl;
        gl.useProgram(this.#program);
        let unit = 0;
        for (const { name, type, location } of this.#uniforms) {
            const value = values[name];
            if (value instanceof WebGLTexture) {
                gl.activeTexture(gl.TEXTURE0 + unit);
                gl.bindTexture(gl.TEXTURE_2D, value);
                gl.uniform1i(location, unit++);
            } else if (Array.isArray(value) && type === gl.FLOAT_MAT4) {
                gl.uniformMatrix4fv(location, false, value);
            } else if (Array.isArray(value) && type === gl.FLOAT_VEC4) {
                gl.uniform4fv(location, value);
            } else if (Array.isArray(value)) {
                gl.uniform3fv(location, value);
            } else if (type === gl.FLOAT) {
                gl.uniform1f(location, Number(value));
            } else {
                gl.uniform1i(location, Number(value));
            }
        }
    }
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} stage
 * @param {string[]} files
 */
function compileShader(gl, stage, files) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    const precisions = ["float", "int", "sampler2D", "sampler2DShadow"].map(
        (type) => `precision highp ${type};`,
    );
    const sources = files.map((file) => element(file, HTMLScriptElement).text);
    gl.shaderSource(shader, ["#version 300 es", ...precisions, ...sources].join("\n"));
    gl.compileShader(shader);
    return shader;
}

/**
 * Leaves the new texture bound.
 * @param {WebGL2RenderingContext} gl
 * @param {{format: number, width: number, height?: number, smooth?: boolean, levels?: number}} shape
 */
export function createTexture(gl, { format, width, height = width, smooth = false, levels = 1 }) {
    const texture = gl.createTexture();
    const filter = smooth ? gl.LINEAR : gl.NEAREST;
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, levels, format, width, height);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, levels > 1 ? gl.LINEAR_MIPMAP_NEAREST : filter);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    return texture;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {{color?: WebGLTexture, depth?: WebGLTexture}} attachments
 */
export function createFramebuffer(gl, { color, depth }) {
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, color ?? null, 0);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth ?? null, 0);
    return framebuffer;
}
