// Plays a VAT 3.0 rigid-body bake in three.js's WebGLRenderer. MIT licence.
//
//   const wall = new VatMesh(await loadVat("out/wall.vat.json"));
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
 * @property {number} [insideUv] The UV set that describes the cut faces, if there is one.
 * @property {Map<string, Clip>} [clips] By name.
 * @property {Clip} [firstTake] What plays with no clip chosen: the whole bake, or its first merged variant.
 */

/**
 * Loads a bake made for the threejs or godot target, or a Houdini export with the same data keys.
 * @param {string | URL} url Of `NAME.vat.json`, or of `data/NAME_data.json`.
 * @param {{lod?: number, manager?: THREE.LoadingManager}} [options] `lod` counts from 1; 0 is the full mesh.
 * @returns {Promise<Vat>}
 */
export async function loadVat(url, { lod = 0, manager } = {}) {
    const { folder, name, query } = await locate(String(url), manager);
    const [keys] = await loadJson(`${folder}data/${name}_data.json${query}`, manager);
    if (keys["Axis System"] !== "Right-Handed Y-Up" || !keys["Frame Count"]) {
        throw new Error(`${url} was made for another engine; bake with --set output.target=threejs`);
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
        insideUv: keys["inside_uv"],
        ...clipsIn(keys),
    };
}

/**
 * Loads a bake, and gives a mesh that plays it.
 * @param {string | URL} url As for `loadVat`.
 * @param {{lod?: number, manager?: THREE.LoadingManager, count?: number, material?: THREE.Material | THREE.Material[]}} [options]
 */
export async function loadVatMesh(url, options) {
    return new VatMesh(await loadVat(url, options), options);
}

/**
 * @param {string} url
 * @param {THREE.LoadingManager} [manager]
 */
async function loadJson(url, manager) {
    const text = String(await new THREE.FileLoader(manager).loadAsync(url));
    try {
        return JSON.parse(text);
    } catch {
        throw new Error(`${url} is not JSON; a server may have sent a page in place of a missing file`);
    }
}

/**
 * The parts of the addresses of a bake's files.
 * @param {string} url
 * @param {THREE.LoadingManager} [manager]
 */
async function locate(url, manager) {
    const [, path, query] = /^([^?#]*)(.*)$/s.exec(url) ?? [];
    const data = /^(.*)data\/([^/]*)_data\.json$/.exec(path);
    if (data) {
        return { folder: data[1], name: data[2], query };
    }
    const manifest = path.endsWith(".json") ? await loadJson(url, manager) : null;
    if (!manifest?.manifest_version) {
        throw new Error(`${url} is neither a bake's NAME.vat.json nor its data/NAME_data.json`);
    }
    if (manifest.manifest_version > 1) {
        throw new Error(`${url} was made by a newer rigidvat; use the player in its threejs folder`);
    }
    return { folder: path.replace(/[^/]*$/, ""), name: encodeURIComponent(manifest.name), query };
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

    /** With `fracture.inside_depth`, cut faces show `color` for `depth` metres below the outer surface. */
    get skin() {
        return this.#uniforms.vatSkin.value;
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
        twin.skin.color.copy(this.skin.color);
        twin.skin.depth = this.skin.depth;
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
    if (vat.insideUv) {
        view.setAttribute("vatInside", attributes[`texcoord_${vat.insideUv}`]);
    }
    view.groups = groups;
    view.boundingBox = vat.bounds.clone();
    view.boundingSphere = vat.bounds.getBoundingSphere(new THREE.Sphere());
    return view;
}

/** @param {Vat} vat */
function uniformsOf({ textures, bounds, frames, fps, loop, smooth, insideUv }) {
    const bake = { space: 0, boundsMin: bounds.min, boundsMax: bounds.max, frames, fps };
    return {
        vatBake: { value: { ...bake, seamless: loop, accelerations: smooth, bottomUp: true } },
        vatPos: { value: textures.pos },
        vatPos2: { value: textures.pos2 },
        vatRot: { value: textures.rot },
        vatCol: { value: textures.col },
        vatTime: { value: 0 },
        vatSkin: { value: { color: new THREE.Color(1, 1, 1), depth: 0 } },
        vatHasInside: { value: Boolean(insideUv) },
    };
}

const vertexStart = `${vatCore}
uniform VatBake vatBake;
uniform sampler2D vatPos, vatPos2, vatRot, vatCol;
uniform float vatTime;
attribute vec2 vatLookup, vatPivotX, vatPivotYZ, vatClock;
attribute vec3 vatClip;
varying vec4 vatColor;
#ifdef VAT_INSIDE
    attribute vec2 vatInside;
    varying vec2 vatCut;
#endif

void main() {
    float vatFrame = (vatTime - vatClock.x) * vatClock.y * vatBake.fps;
    VatBake vatPlayed = vatBake;
    vatPlayed.seamless = vatClip.z > 0.5;
    VatPose vatPose = vatPoseInClip(vatPlayed, vatClip.xy, vatLookup, vatFrame, vatPos, vatPos2, vatRot, vatCol);
    vatColor = vatPose.color;
    #ifdef VAT_INSIDE
        vatCut = vatCutFace(vatPlayed, vatClip.xy, vatFrame, vatInside);
    #endif`;

const fragmentStart = `
varying vec4 vatColor;
#ifdef VAT_INSIDE
    ${vatCore}
    struct VatSkin { vec3 color; float depth; };
    uniform VatSkin vatSkin;
    varying vec2 vatCut;
#endif

void main() {
    #ifdef VAT_INSIDE
        if (vatIsUnopened(vatCut)) discard;
    #endif`;

const fragmentColor = `$&
    diffuseColor *= vatColor;
    #ifdef VAT_INSIDE
        diffuseColor.rgb = vatSkinned(diffuseColor.rgb, vatCut, vatSkin.color, vatSkin.depth);
    #endif`;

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
    const defines = uniforms.vatHasInside.value ? "#define VAT_INSIDE\n" : "";
    material.onBeforeCompile = (shader, renderer) => {
        source?.onBeforeCompile.call(material, shader, renderer);
        Object.assign(shader.uniforms, uniforms);
        shader.vertexShader = (defines + shader.vertexShader)
            .replace("void main() {", vertexStart)
            .replace("#include <beginnormal_vertex>", vertexNormal)
            .replace("#include <begin_vertex>", vertexPosition);
        shader.fragmentShader = (defines + shader.fragmentShader)
            .replace("void main() {", fragmentStart)
            .replace("#include <color_fragment>", fragmentColor);
    };
    material.customProgramCacheKey = () => `rigidvat ${defines}${source?.customProgramCacheKey()}`;
    return material;
}
