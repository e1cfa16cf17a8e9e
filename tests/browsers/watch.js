// An open page beside `bake --watch`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import {
    assertNear,
    camera,
    change,
    drawn,
    folder,
    inFolder,
    open,
    page,
    program,
    shoot,
    text,
    view,
    write,
} from "./harness.js";

const name = "my_rubble"; // Not its file's, which is all that a broken scene can go by.
const sceneOf = (seed, frames) => ({
    name,
    seed,
    frames,
    ground: {},
    bodies: [{ shape: { box: [1, 1, 1] }, position: [0, 0.5, 0], fracture: { pieces: 12 } }],
    forces: [{ blast: { position: [0, 0.3, 0], radius: 2, speed: 3 } }],
});

function startWatching() {
    const watcher = spawn(program, ["bake", "watched.json", "-o", ".", "--watch"], { cwd: folder });
    const ends = [];
    for (const stream of [watcher.stdout, watcher.stderr]) {
        stream.on("data", (lines) => {
            if (/Watching/.test(lines)) {
                ends.push(Date.now());
                watcher.emit("baked");
            }
        });
    }
    return { watcher, ends };
}

/** Does `action`, and waits for the page that then loads. */
async function reloadedBy(action) {
    await Promise.all([page.waitForNavigation(), action()]);
    await drawn();
}

test("an open page follows each save, and keeps its camera, frame and switches", async (t) => {
    write("watched.json", sceneOf(1, 30));
    const { watcher, ends } = startWatching();
    t.after(() => watcher.kill());
    await once(watcher, "baked", { signal: AbortSignal.timeout(120_000) });
    await open(name);
    await change({ frame: 12, yaw: 70, zoom: 1.5 });
    await page.keyboard.press("c");
    await page.select("#speed", "0.25");
    const before = { view: await view(), camera: await camera() };

    await reloadedBy(() => write("watched.json", sceneOf(2, 31)));
    t.diagnostic(`the new bake showed ${Date.now() - ends.at(-1)} ms after its end`);
    assert.match(await text("#facts"), /31 frames/);
    const { frame, byPiece, pan } = await view();
    assert.deepEqual([frame, byPiece, await page.$eval("#speed", ({ value }) => value)], [12, true, "0.25"]);
    assertNear((await camera()).eye, before.camera.eye, 1e-9);
    assert.notDeepEqual(pan, before.view.pan, "the two bakes should be framed differently");

    for (const [broken, message] of [
        ['{"frames": 31,,', /watched\.json/],
        [JSON.stringify(sceneOf(2, "<img src=x>")), /<img src=x>/],
    ]) {
        writeFileSync(inFolder("watched.json"), broken);
        await page.waitForFunction(
            (pattern) => RegExp(pattern).test(document.getElementById("error").innerText),
            {},
            message.source,
        );
    }
    await shoot("error");
    assert.match(await text("#facts"), /31 frames/);
    assert.equal(await page.evaluate(() => document.images.length), 0);
    write("watched.json", sceneOf(2, 31));
    await page.waitForSelector("#error", { hidden: true });

    watcher.kill("SIGINT");
    await once(watcher, "exit");
    assert.deepEqual(
        readdirSync(folder).filter((file) => file.startsWith(".")),
        [],
    );
    await page.keyboard.press("f");
    await reloadedBy(() => page.evaluate(() => void setTimeout(() => location.reload())));
    assert.equal((await view()).follow, !before.view.follow);
});
