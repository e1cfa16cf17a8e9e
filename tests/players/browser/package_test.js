// The packed npm package in a TypeScript project. The argument is an empty folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installPackage, project } from "./packed.js";

const folder = process.argv[2];
installPackage(folder);
for (const name of ["three", "@types"]) {
    symlinkSync(join(project, "node_modules", name), join(folder, "node_modules", name));
}
const packed = (file) => readFileSync(join(folder, "node_modules/rigidvat-three", file), "utf8");

function succeeds(cwd, program, ...words) {
    const { status, stdout, stderr } = spawnSync(program, words, { cwd, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
}

test("it has the project's version and licence", () => {
    const [, version] = /project\(rigidvat VERSION (\S+)/.exec(readFileSync(join(project, "CMakeLists.txt")));
    assert.equal(JSON.parse(packed("package.json")).version, version);
    assert.equal(packed("LICENSE"), readFileSync(join(project, "LICENSE"), "utf8"));
});

test("its types are those of its source; `npm run types players/three/types` renews them", () => {
    succeeds(project, "npm", "run", "types", join(folder, "fresh"));
    assert.equal(packed("types/rigidvat.d.ts"), readFileSync(join(folder, "fresh/rigidvat.d.ts"), "utf8"));
});

test("TypeScript takes right calls and refuses wrong ones", () => {
    writeFileSync(
        join(folder, "use.ts"),
        `import { Scene } from "three";
        import { loadVat, loadVatMesh, type Vat } from "rigidvat-three";
        const vat: Vat = await loadVat("wall.vat.json");
        const wall = await loadVatMesh("wall.vat.json", { count: vat.frames });
        new Scene().add(wall.setClockAt(0, wall.duration));
        // @ts-expect-error A clip is chosen by its name.
        wall.clip = 3;`,
    );
    const flags = "--noEmit --strict --skipLibCheck --target es2023 --module nodenext --types three";
    succeeds(folder, join(project, "node_modules/.bin/tsc"), ...flags.split(" "), "use.ts");
});
