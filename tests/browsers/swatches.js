// A glTF of unit cubes in a grid, one for each material.
import { deflateSync, gzipSync } from "node:zlib";

const dataUrl = (type, bytes) => `data:${type};base64,${bytes.toString("base64")}`;

function bigEndian(value) {
    const bytes = Buffer.alloc(4);
    bytes.writeUInt32BE(value);
    return bytes;
}

function pngChunk(name, data) {
    const body = Buffer.concat([Buffer.from(name), data]);
    const packed = gzipSync(body); // It ends with the same checksum as PNG's, and the length.
    return Buffer.concat([bigEndian(data.length), body, bigEndian(packed.readUInt32LE(packed.length - 8))]);
}

/** Of rows of RGBA, from the top. */
function png(rows) {
    return Buffer.concat([
        Buffer.from("89504e470d0a1a0a", "hex"),
        pngChunk(
            "IHDR",
            Buffer.concat([bigEndian(rows[0].length), bigEndian(rows.length), Buffer.from([8, 6, 0, 0, 0])]),
        ),
        pngChunk("IDAT", deflateSync(Buffer.from(rows.flatMap((row) => [0, ...row.flat()])))),
        pngChunk("IEND", Buffer.alloc(0)),
    ]);
}

/** The face towards +Z has the whole image upright on it. */
function cubeArrays() {
    const [positions, normals, uvs] = [[], [], []];
    for (const axis of [0, 1, 2]) {
        for (const side of [1, -1]) {
            const turned = (xyz) => xyz.map((_, i) => xyz[(i + axis) % 3]);
            for (const corner of [0, 1, 3, 0, 3, 2]) {
                const [u, v] = [corner & 1, corner >> 1];
                positions.push(...turned([side * (u - 0.5), v - 0.5, side / 2]));
                normals.push(...turned([0, 0, side]));
                uvs.push(u, 1 - v);
            }
        }
    }
    return [positions, normals, uvs].map((values) => Buffer.from(new Float32Array(values).buffer));
}

/** `swatches` are {material, translation, scale}. Texture N is `images[N]`, unfiltered. */
export function swatchModel(swatches, images) {
    const arrays = cubeArrays();
    const floats = { componentType: 5126, count: 36 };
    return {
        asset: { version: "2.0" },
        scenes: [{ nodes: [...swatches.keys()] }],
        nodes: swatches.map(({ translation, scale }, mesh) => ({ mesh, translation, scale })),
        meshes: swatches.map((_, material) => ({
            primitives: [{ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, material }],
        })),
        materials: swatches.map(({ material }) => material),
        textures: images.map((_, source) => ({ source, sampler: 0 })),
        samplers: [{ magFilter: 9728, minFilter: 9728 }],
        images: images.map((rows) => ({ uri: dataUrl("image/png", png(rows)) })),
        buffers: arrays.map((bytes) => ({
            uri: dataUrl("application/octet-stream", bytes),
            byteLength: bytes.length,
        })),
        bufferViews: arrays.map(({ length }, buffer) => ({ buffer, byteLength: length })),
        accessors: [
            { ...floats, bufferView: 0, type: "VEC3", min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] },
            { ...floats, bufferView: 1, type: "VEC3" },
            { ...floats, bufferView: 2, type: "VEC2" },
        ],
    };
}
