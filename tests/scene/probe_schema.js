// Usage: node probe_schema.js SCHEMA SCENE
//
// SCENE must be valid and state every key of SCHEMA but those of forces, which are filled in here. Prints it,
// and then copies of it with one value changed, a line each: "1" or "0" for whether ajv accepts it, and the JSON.
import { readFileSync } from "node:fs";
import { Ajv } from "ajv";

/** @typedef {Record<string, any>} Tree */

const [schema, scene] = process.argv.slice(2).map((file) => JSON.parse(readFileSync(file, "utf8")));
const validate = new Ajv({ allowUnionTypes: true }).compile(schema);

/**
 * The paths of all keys in a schema, with no list indices and no ranges.
 * @param {Tree} node
 * @param {string} path
 * @returns {string[]}
 */
function declaredKeys(node, path) {
    const inner = [node.items, node.anyOf].flat().filter((each) => typeof each === "object");
    const named = node.additionalProperties ? declaredKeys(node.additionalProperties, `${path}.foam`) : [];
    const own = Object.entries(node.properties ?? {})
        .filter(([key]) => key !== "min" && key !== "max")
        .flatMap(([key, value]) => [`${path}.${key}`, ...declaredKeys(value, `${path}.${key}`)]);
    return [...own, ...named, ...inner.flatMap((each) => declaredKeys(each, path))];
}

/**
 * Every value in a scene, as its holder, its key there and its path.
 * @param {Tree} holder
 * @param {string} path
 * @returns {[Tree, string, string][]}
 */
function places(holder, path) {
    return Object.entries(holder).flatMap(([key, value]) => {
        const own = Array.isArray(holder) ? path : `${path}.${key}`;
        return [[holder, key, own], ...(typeof value === "object" ? places(value, own) : [])];
    });
}

scene.forces = Object.entries(schema.properties.forces.items.properties).map(([kind, { properties }]) => ({
    [kind]: Object.fromEntries(
        Object.entries(properties).map(([key, { type }]) => [key, type === "array" ? [1, 1, 1] : 1]),
    ),
}));

const stated = new Set(places(scene, "").map(([, , path]) => path));
// A rule repeats the keys of a body, which need stating only once.
const isStated = (/** @type {string} */ path) => stated.has(path) || stated.has(path.replace(".rules.", "."));
const missing = declaredKeys(schema, "").filter((path) => !isStated(path));
if (missing.length > 0 || !validate(scene)) {
    throw new Error(`not stated: ${missing}; not valid: ${JSON.stringify(validate.errors)}`);
}

const lines = [`1${JSON.stringify(scene)}`];
for (const [holder, key] of places(scene, "")) {
    const value = holder[key];
    const changes = typeof value === "number" ? [-1e40, -1, 0, 0.5, 2e7, "1"] : [7, "zzz", [], { zzz: 1 }];
    for (const change of changes) {
        holder[key] = change;
        lines.push(`${validate(scene) ? 1 : 0}${JSON.stringify(scene)}`);
    }
    holder[key] = value;
}
console.log(lines.join("\n"));
