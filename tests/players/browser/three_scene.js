// Runs in the browser. Draws a scene twice, once with the player and once with plain meshes in the simulated
// poses, and compares the pictures.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { loadVat, loadVatMesh, VatMesh } from "rigidvat-three";

export { loadVat, loadVatMesh, THREE, VatMesh };

const side = 160;
const visibleStep = 12; // Of 255, in any channel.

export const renderer = new THREE.WebGLRenderer();
renderer.setSize(side, side);
renderer.shadowMap.enabled = true;
export const camera = new THREE.PerspectiveCamera(45, 1, 0.1, 100);

/**
 * A ground under one light that casts shadows.
 * @param {THREE.DirectionalLight | THREE.PointLight} light
 */
function stageWith(light) {
    const ground = new THREE.Mesh(new THREE.PlaneGeometry(20, 20), new THREE.MeshLambertMaterial());
    ground.rotation.x = -Math.PI / 2;
    ground.receiveShadow = light.castShadow = true;
    light.position.set(1, 5, 1.5);
    light.shadow.mapSize.set(256, 256);
    return new THREE.Scene().add(ground, light, new THREE.AmbientLight(0xffffff, 0.5));
}

const stages = {
    sun: stageWith(new THREE.DirectionalLight(0xffffff, 2)),
    lamp: stageWith(new THREE.PointLight(0xffffff, 50)),
};

/** @param {string} name */
export async function loadSample(name) {
    const vat = await loadVat(`/bakes/${name}/data/sample_data.json`);
    const truth = await (await fetch(`/bakes/${name}/truth.json`)).json();
    return { vat, truth };
}

/**
 * An ordinary mesh, as simulated at one of the moments in `truth`.
 * @param {any} truth
 * @param {number} frame The moment nearest to this is taken.
 * @param {THREE.Material} material
 */
export function simulatedMesh(truth, frame, material) {
    const [moment] = truth.moments.toSorted((a, b) => Math.abs(a.frame - frame) - Math.abs(b.frame - frame));
    const geometry = new THREE.BufferGeometry().setIndex(truth.triangles.flat());
    for (const name of ["position", "normal", "color"]) {
        geometry.setAttribute(name, new THREE.Float32BufferAttribute(moment[name], 3));
    }
    const mesh = new THREE.Mesh(geometry, Object.assign(material.clone(), { vertexColors: true }));
    return Object.assign(mesh, { castShadow: true, receiveShadow: true, time: moment.frame / 30 });
}

/**
 * A bake's animated mesh, as three itself plays it.
 * @param {string} url
 * @param {number} seconds
 */
export async function animatedMesh(url, seconds) {
    const { scene, animations } = await new GLTFLoader().loadAsync(url);
    const mixer = new THREE.AnimationMixer(scene);
    mixer.clipAction(animations[0]).play();
    mixer.setTime(seconds);
    scene.traverse((node) => Object.assign(node, { castShadow: true, receiveShadow: true }));
    return scene;
}

/**
 * @param {THREE.Object3D[]} objects
 * @param {keyof stages} light
 */
export function picture(objects, light = "sun") {
    const group = new THREE.Group();
    group.children = objects;
    stages[light].add(group);
    renderer.render(stages[light], camera);
    group.removeFromParent();
    const pixels = new Uint8Array(side * side * 4);
    const gl = renderer.getContext();
    gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
}

/** @type {(a: Uint8Array, b: Uint8Array) => number} */
const differing = (a, b) => a.filter((value, i) => Math.abs(value - b[i]) > visibleStep).length;

/**
 * The share of what `expected` adds to the stage, shadows included, that `played` gets wrong.
 * @param {THREE.Object3D} played
 * @param {THREE.Object3D[]} expected
 * @param {keyof stages} [light]
 */
export function wrongShare(played, expected, light) {
    camera.position.set(2, 3, 4);
    camera.lookAt(0, 0.9, 0.5);
    const right = picture(expected, light);
    return differing(picture([played], light), right) / differing(picture([], light), right);
}
