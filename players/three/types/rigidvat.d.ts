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
export function loadVat(url: string | URL, { lod, manager }?: {
    lod?: number;
    manager?: THREE.LoadingManager;
}): Promise<Vat>;
/**
 * Loads a bake, and gives a mesh that plays it.
 * @param {string | URL} url As for `loadVat`.
 * @param {{lod?: number, manager?: THREE.LoadingManager, count?: number, material?: THREE.Material | THREE.Material[]}} [options]
 */
export function loadVatMesh(url: string | URL, options?: {
    lod?: number;
    manager?: THREE.LoadingManager;
    count?: number;
    material?: THREE.Material | THREE.Material[];
}): Promise<VatMesh>;
/** One or more copies of a bake in motion, each with its own clock and clip. It casts and takes shadows. */
export class VatMesh extends THREE.InstancedMesh<THREE.BufferGeometry<THREE.NormalBufferAttributes, THREE.BufferGeometryEventMap>, THREE.Material<THREE.MaterialEventMap> | THREE.Material<THREE.MaterialEventMap>[], THREE.Object3DEventMap> {
    /**
     * @param {Vat} vat
     * @param {{count?: number, material?: THREE.Material | THREE.Material[]}} [options] `material` is one of
     *     three's own mesh materials, or one for each of `vat.materials`. The mesh plays copies of them.
     */
    constructor(vat: Vat, { count, material }?: {
        count?: number;
        material?: THREE.Material | THREE.Material[];
    });
    set clip(name: string | null);
    /** The name of the clip that all copies were last given. With null, `vat.firstTake` plays. */
    get clip(): string | null;
    customDepthMaterial: THREE.MeshDepthMaterial;
    customDistanceMaterial: THREE.MeshDistanceMaterial;
    set time(seconds: number);
    /** Seconds. A copy shows the moment `(time - start) * speed` of its clip. */
    get time(): number;
    /** With `fracture.inside_depth`, cut faces show `color` for `depth` metres below the outer surface. */
    get skin(): {
        color: THREE.Color;
        depth: number;
    };
    /** Seconds from the first frame of `clip` to its last, or once round a loop. */
    get duration(): number;
    /**
     * Gives one copy a clip of its own.
     * @param {number} index
     * @param {string | null} name
     */
    setClipAt(index: number, name: string | null): this;
    /**
     * @param {number} index
     * @param {number} start The `time` at which this copy shows its first frame.
     * @param {number} [speed]
     */
    setClockAt(index: number, start: number, speed?: number): this;
    /**
     * Unlike the base class, this keeps the upload and the culling bounds up to date.
     * @param {number} index
     * @param {THREE.Matrix4} matrix
     * @override
     */
    override setMatrixAt(index: number, matrix: THREE.Matrix4): this;
    /**
     * The base class would rebuild the mesh from a geometry rather than a bake.
     * @param {boolean} [recursive]
     * @override
     */
    override clone(recursive?: boolean): this;
    #private;
}
/**
 * A range of frames, both ends included. Only a whole take of a looped bake loops.
 */
export type Clip = {
    first: number;
    last: number;
    loops: boolean;
};
/**
 * A loaded bake. Any number of meshes can share one.
 */
export type Vat = {
    /**
     * At rest, with a group for each material.
     */
    geometry: THREE.BufferGeometry;
    /**
     * As in the GLB.
     */
    materials: THREE.Material[];
    textures: {
        pos: THREE.Texture;
        pos2: THREE.Texture;
        rot: THREE.Texture;
        col: THREE.Texture;
    };
    /**
     * Around every piece in every frame.
     */
    bounds: THREE.Box3;
    frames: number;
    fps: number;
    /**
     * Whether the last frame leads to the first. Otherwise it holds.
     */
    loop: boolean;
    /**
     * Whether col holds accelerations.
     */
    smooth: boolean;
    /**
     * The UV set that describes the cut faces, if there is one.
     */
    insideUv?: number | undefined;
    /**
     * By name.
     */
    clips?: Map<string, Clip> | undefined;
    /**
     * What plays with no clip chosen: the whole bake, or its first merged variant.
     */
    firstTake?: Clip | undefined;
};
import * as THREE from "three";
