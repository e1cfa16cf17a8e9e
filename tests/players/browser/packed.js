// The npm package, as a user gets it.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export const project = join(import.meta.dirname, "../../..");

/** Packs players/three and installs it in `folder`, without its peer and with no registry. */
export function installPackage(folder) {
    const npm = (...words) =>
        execFileSync("npm", [...words, "--offline", "--silent"], { cwd: folder, encoding: "utf8" }).trim();
    writeFileSync(join(folder, "package.json"), '{"type": "module"}');
    const archive = npm("pack", join(project, "players/three"));
    npm("install", "--legacy-peer-deps", "--no-audit", join(folder, archive));
}
