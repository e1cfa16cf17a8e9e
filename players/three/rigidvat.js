// Plays a VAT 3.0 rigid-body bake in three.js's WebGLRenderer. MIT licence.
//
//   const wall = new VatMesh(await loadVat("out/data/wall_data.json"));
//   scene.add(wall);
//   wall.clip = "north"; // If the bake has clips.
//   wall.time = seconds;
import * as THREE from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { vatCore } from "./vat_core.js";

/**
 * A range of frames, both ends included. Only a whole take of a looped bake loops.
 * @typedef {{first: number, last: number, loops: boolean}} Clip
 */

/**
 * A loaded bake. Any number of meshes can share one.
 * @typedef {object} Vat
 * @property {THREE.BufferGeometry} geometry At rest, with a group for each material.
 * @property {THREE.Material[]} materials As in the GLB.
 * @property {{pos: THREE.Texture, pos2: THREE.Texture, rot: THREE.Texture, col: THREE.Texture}} textures
 * @property {THREE.Box3} bounds Around every piece in every frame.
 * @property {number} frames
 * @property {number} fps
 * @property {boolean} loop Whether the last frame leads to the first. Otherwise it holds.
 * @property {boolean} smooth Whether col holds accelerations.
 * @property {Map<string, Clip>} [clips] By name.
 * @property {Clip} [firstTake] What plays with no clip chosen: the whole bake, or its first merged variant.
 */

/**
 * Loads a bake made for the threejs or godot target, or a Houdini export with the same data keys.
 * @param {string} dataUrl Of `data/NAME_data.json`; the other folders are looked for beside `data`.
 * @param {{lod?: number, manager?: THREE.LoadingManager}} [options] `lod` counts from 1; 0 is the full mesh.
 * @returns {Promise<Vat>}
 */
export async function loadVat(dataUrl, { lod = 0, manager } = {}) {
    const address = /^(.*)data\/([^/]*)_data\.json([?#].*)?$/.exec(dataUrl);
    if (!address) {
        throw new Error(`${dataUrl} is not of the form FOLDER/data/NAME_data.json`);
    }
    const [, folder, name, query = ""] = address;
    const [keys] = JSON.parse(String(await new THREE.FileLoader(manager).loadAsync(dataUrl)));
    if (keys["Axis System"] !== "Right-Handed Y-Up" || !keys["Frame Count"]) {
        throw new Error(`${dataUrl} was made for another engine; bake with --set output.target=threejs`);
    }

    const extension = keys["Use HDR Textures"] === 0 ? "png" : "exr";
    /** @type {(kind: string, present: unknown) => Promise<THREE.Texture> | THREE.Texture} */
    const texture = (kind, present) =>
        present
            ? loadTexture(`${folder}tex/${name}_${kind}.${extension}${query}`, extension, manager)
            : white();
    const [mesh, pos, pos2, rot, col] = await Promise.all([
        loadMesh(`${folder}${lod ? `lod/${name}_lod${lod}` : `geo/${name}_mesh`}.glb${query}`, manager),
        texture("pos", true),
        texture("pos2", keys["Two Position Textures"]),
        texture("rot", true),
        texture("col", keys["Color Texture"] ?? true),
    ]);

    /** @param {string} side */
    const corner = (side) =>
        new THREE.Vector3(...["X", "Y", "Z"].map((axis) => keys[`Bound ${side} ${axis}`]));
    return {
        ...mesh,
        textures: { pos, pos2, rot, col },
        bounds: new THREE.Box3(corner("Min"), corner("Max")),
        frames: keys["Frame Count"],
        fps: keys["Houdini FPS"],
        loop: Boolean(keys["Loop"]),
        smooth: Boolean(keys["Smooth Trajectories"]),
        ...clipsIn(keys),
    };
}

/** @param {{"Frame Count": number, Loop?: number, clips?: Record<string, number[]>, takes?: number[][]}} keys */
function clipsIn(keys) {
    const takes = keys.takes ?? [[0, keys["Frame Count"] - 1]];
    /** @type {(frames: number[]) => Clip} */
    const clipOf = ([first, last]) => ({
        first,
        last,
        loops: Boolean(keys.Loop) && takes.some((take) => take[0] === first && take[1] === last),
    });
    return {
        clips: new Map(Object.entries(keys.clips ?? {}).map(([name, frames]) => [name, clipOf(frames)])),
        firstTake: clipOf(takes[0]),
    };
}

/**
 * @param {Vat} vat
 * @param {string | null} name
 * @returns {Clip}
 */
function clipNamed({ clips = new Map(), firstTake, frames, loop }, name) {
    const clip = name === null ? (firstTake ?? { first: 0, last: frames - 1, loops: loop }) : clips.get(name);
    if (!clip) {
        throw new Error(`there is no clip "${name}"; the bake has ${[...clips.keys()].join(", ") || "none"}`);
    }
    return clip;
}

/** One or more copies of a bake in motion, each with its own clock and clip. It casts and takes shadows. */
export class VatMesh extends THREE.InstancedMesh {
    #vat;
    #source;
    #uniforms;
    #clocks;
    #ranges;
    /** @type {string | null} */
    #clip = null;

    /**
     * @param {Vat} vat
     * @param {{count?: number, material?: THREE.Material | THREE.Material[]}} [options] `material` is one of
     *     three's own mesh materials, or one for each of `vat.materials`. The mesh plays copies of them.
     */
    constructor(vat, { count = 1, material = vat.materials } = {}) {
        const clocks = new THREE.InstancedBufferAttribute(new Float32Array(2 * count), 2);
        const ranges = new THREE.InstancedBufferAttribute(new Float32Array(3 * count), 3);
        const uniforms = uniformsOf(vat);
        /** @param {THREE.Material} source */
        const playing = (source) => animate(source.clone(), uniforms, source);
        super(
            viewOf(vat, clocks, ranges),
            Array.isArray(material) ? material.map(playing) : playing(material),
            count,
        );

        this.#vat = vat;
        this.#source = material;
        this.#uniforms = uniforms;
        this.#clocks = clocks;
        this.#ranges = ranges;
        this.clip = null;
        this.customDepthMaterial = animate(new THREE.MeshDepthMaterial(), uniforms);
        this.customDistanceMaterial = animate(new THREE.MeshDistanceMaterial(), uniforms);
        this.castShadow = this.receiveShadow = true;
        for (let index = 0; index < count; ++index) {
            this.setClockAt(index, 0);
        }
    }

    /** Seconds. A copy shows the moment `(time - start) * speed` of its clip. */
    get time() {
        return this.#uniforms.vatTime.value;
    }

    set time(seconds) {
        this.#uniforms.vatTime.value = seconds;
    }

    /** The name of the clip that all copies were last given. With null, `vat.firstTake` plays. */
    get clip() {
        return this.#clip;
    }

    set clip(name) {
        for (let index = 0; index < this.#ranges.count; ++index) {
            this.setClipAt(index, name);
        }
        this.#clip = name;
    }

    /** Seconds from the first frame of `clip` to its last, or once round a loop. */
    get duration() {
        const { first, last, loops } = clipNamed(this.#vat, this.#clip);
        return (last - first + (loops ? 1 : 0)) / this.#vat.fps;
    }

    /**
     * Gives one copy a clip of its own.
     * @param {number} index
     * @param {string | null} name
     */
    setClipAt(index, name) {
        const { first, last, loops } = clipNamed(this.#vat, name);
        this.#ranges.setXYZ(index, first, last, Number(loops)).needsUpdate = true;
        return this;
    }

    /**
     * @param {number} index
     * @param {number} start The `time` at which this copy shows its first frame.
     * @param {number} [speed]
     */
    setClockAt(index, start, speed = 1) {
        this.#clocks.setXY(index, start, speed).needsUpdate = true;
        return this;
    }

    /**
     * Unlike the base class, this keeps the upload and the culling bounds up to date.
     * @param {number} index
     * @param {THREE.Matrix4} matrix
     * @override
     */
    setMatrixAt(index, matrix) {
        super.setMatrixAt(index, matrix);
        this.instanceMatrix.needsUpdate = true;
        this.boundingBox = this.boundingSphere = null;
        return this;
    }

    /**
     * The base class would rebuild the mesh from a geometry rather than a bake.
     * @param {boolean} [recursive]
     * @override
     */
    clone(recursive) {
        const twin = new VatMesh(this.#vat, { count: this.#clocks.count, material: this.#source });
        const { geometry, material } = twin;
        Object.assign(twin.copy(this, recursive), { geometry, material, time: this.time, clip: this.clip });
        twin.#clocks.copy(this.#clocks);
        twin.#ranges.copy(this.#ranges);
        return /** @type {this} */ (twin);
    }

    /**
     * Frees what this mesh made. The bake's textures stay, as other meshes may use them.
     * @override
     */
    dispose() {
        this.geometry.dispose();
        for (const material of [
            this.material,
            this.customDepthMaterial,
            this.customDistanceMaterial,
        ].flat()) {
            material?.dispose();
        }
        return super.dispose();
    }
}

/**
 * @param {string} url
 * @param {THREE.LoadingManager} [manager]
 */
async function loadMesh(url, manager) {
    /** @type {THREE.Mesh<THREE.BufferGeometry, THREE.Material>[]} */
    const parts = [];
    (await new GLTFLoader(manager).loadAsync(url)).scene.traverse((node) => {
        if (node instanceof THREE.Mesh) {
            parts.push(node);
        }
    });
    const geometries = parts.map((part) => part.geometry);
    if (parts.length === 0 || !geometries.every((geometry) => geometry.hasAttribute("uv3"))) {
        throw new Error(`${url} is not a rigid-body VAT mesh, which has four UV sets`);
    }
    return { geometry: mergeGeometries(geometries, true), materials: parts.map((part) => part.material) };
}

/**
 * Either kind arrives with its last row first, and with alpha left alone: it holds data.
 * @param {string} url
 * @param {string} extension
 * @param {THREE.LoadingManager} [manager]
 */
async function loadTexture(url, extension, manager) {
    let texture;
    if (extension === "exr") {
        texture = await new EXRLoader(manager).setDataType(THREE.FloatType).loadAsync(url);
    } else {
        const loader = new THREE.ImageBitmapLoader(manager);
        loader.setOptions({ imageOrientation: "flipY", premultiplyAlpha: "none" });
        texture = new THREE.Texture(await loader.loadAsync(url));
    }
    texture.minFilter = texture.magFilter = THREE.NearestFilter;
    texture.generateMipmaps = texture.flipY = false;
    texture.needsUpdate = true;
    return texture;
}

function white() {
    const texture = new THREE.DataTexture(new Uint8Array(4).fill(255), 1, 1);
    texture.needsUpdate = true;
    return texture;
}

/**
 * A geometry that shares the bake's buffers and adds one mesh's clocks and clips.
 * @param {Vat} vat
 * @param {THREE.InstancedBufferAttribute} clocks
 * @param {THREE.InstancedBufferAttribute} ranges
 */
function viewOf(vat, clocks, ranges) {
    const { attributes, index, groups } = vat.geometry;
    const view = new THREE.BufferGeometry().setIndex(index);
    // Under names of their own, since three declares uv1 to uv3 only for materials that use them.
    const { uv1: vatLookup, uv2: vatPivotX, uv3: vatPivotYZ } = attributes;
    view.attributes = { ...attributes, vatLookup, vatPivotX, vatPivotYZ, vatClock: clocks, vatClip: ranges };
    view.groups = groups;
    view.boundingBox = vat.bounds.clone();
    view.boundingSphere = vat.bounds.getBoundingSphere(new THREE.Sphere());
    return view;
}

/** @param {Vat} vat */
function uniformsOf({ textures, bounds, frames, fps, loop, smooth }) {
    const bake = { space: 0, boundsMin: bounds.min, boundsMax: bounds.max, frames, fps };
    return {
        vatBake: { value: { ...bake, seamless: loop, accelerations: smooth, bottomUp: true } },
        vatPos: { value: textures.pos },
        vatPos2: { value: textures.pos2 },
        vatRot: { value: textures.rot },
        vatCol: { value: textures.col },
        vatTime: { value: 0 },
    };
}

const vertexStart = `${vatCore}
uniform VatBake vatBake;
uniform sampler2D vatPos, vatPos2, vatRot, vatCol;
uniform float vatTime;
attribute vec2 vatLookup, vatPivotX, vatPivotYZ, vatClock;
attribute vec3 vatClip;
varying vec4 vatColor;

void main() {
    float vatFrame = (vatTime - vatClock.x) * vatClock.y * vatBake.fps;
    VatBake vatPlayed = vatBake;
    vatPlayed.seamless = vatClip.z > 0.5;
    VatPose vatPose = vatPoseInClip(vatPlayed, vatClip.xy, vatLookup, vatFrame, vatPos, vatPos2, vatRot, vatCol);
    vatColor = vatPose.color;`;

const vertexNormal = `$&
    objectNormal = vatTurn(vatPose, objectNormal);
    #ifdef USE_TANGENT
        objectTangent = vatTurn(vatPose, objectTangent);
    #endif`;

const vertexPosition = `$&
    transformed = vatPlace(vatBake, vatPose, transformed, vec3(vatPivotX.x, vatPivotYZ));`;

/**
 * Makes `material` play the bake, after any changes that `source` makes to its shader.
 * @template {THREE.Material} M
 * @param {M} material
 * @param {Record<string, THREE.IUniform>} uniforms
 * @param {THREE.Material} [source]
 */
function animate(material, uniforms, source) {
    material.onBeforeCompile = (shader, renderer) => {
        source?.onBeforeCompile.call(material, shader, renderer);
        Object.assign(shader.uniforms, uniforms);
        shader.vertexShader = shader.vertexShader
            .replace("void main() {", vertexStart)
            .replace("#include <beginnormal_vertex>", vertexNormal)
            .replace("#include <begin_vertex>", vertexPosition);
        shader.fragmentShader = shader.fragmentShader
            .replace("void main() {", "varying vec4 vatColor;\n$&")
            .replace("#include <color_fragment>", "$&\n    diffuseColor *= vatColor;");
    };
    material.customProgramCacheKey = () => `rigidvat ${source?.customProgramCacheKey()}`;
    return material;
}
