// The camera, the keys and the layout.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import {
    bake,
    boxOf,
    change,
    clickAt,
    drawn,
    inFolder,
    open,
    page,
    project,
    shoot,
    text,
    view,
    visit,
} from "./harness.js";

const crate = { name: "crate", shape: { box: [1, 1, 1] }, color: "#ffffff", angular_velocity: [0, 3, 0] };
bake("loop", { frames: 10, gravity: [0, 0, 0], output: { loop: true }, bodies: [crate] });

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const isPlaying = async () =>
    (await page.$eval("#play", (button) => button.getAttribute("aria-pressed"))) === "true";

test("on a phone on its side, fingers can step and nothing covers the action or the facts", async () => {
    await open("loop", { width: 667, height: 320 });
    const { left, top, width, height } = await boxOf("#view");
    await page.touchscreen.tap(Math.round(left + width / 2), Math.round(top + height / 2));
    await page.waitForSelector("#selection", { visible: true });
    await shoot("phone");

    const [stage, facts, label, bar] = await Promise.all(
        ["#view", "#facts", "#selection", "#bar"].map(boxOf),
    );
    assert.ok(stage.height >= 210 && bar.bottom <= 320);
    assert.ok(!overlap(stage, bar) && !overlap(stage, facts) && !overlap(label, facts));
    for (const id of ["back", "play", "forward", "scrub", "speed", "by-piece", "follow", "reset"]) {
        const target = await boxOf(`#${id}`);
        assert.ok(Math.min(target.width, target.height) >= 44, id);
    }
    const hint = await page.$eval("#help", (help) => Object.assign(help, { hidden: false }).innerText);
    assert.ok(/fingers/.test(hint) && !/Shift|Scroll/.test(hint), hint);

    await page.tap("#forward");
    await page.waitForFunction(async () => (await window.rigidvat).view.frame === 1);
});

test("a loop steps round its end, both ways", async () => {
    await open("loop");
    const frames = [];
    for (const key of ["End", "ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft"]) {
        await page.keyboard.press(key);
        frames.push((await view()).frame);
    }
    assert.deepEqual(frames, [9, 0, 1, 0, 9]);
});

test("Space presses the control that has the focus, and otherwise plays", async () => {
    await open("loop");
    await page.focus("#by-piece");
    await page.keyboard.press(" ");
    await drawn();
    assert.deepEqual([(await view()).byPiece, await isPlaying()], [true, false]);
    await clickAt([0, 0, 0]);
    assert.equal(await text("#piece-name"), "crate");
    await page.keyboard.press(" ");
    await drawn();
    assert.deepEqual([(await view()).byPiece, await isPlaying()], [true, true]);
});

test("a page cut short says so, wherever it was cut", async () => {
    const whole = readFileSync(inFolder("loop.html"), "utf8");
    for (const place of ["</style>", 'data-array="rot"', "class Controls"]) {
        writeFileSync(inFolder("short.html"), whole.slice(0, whole.indexOf(place)));
        await visit("short");
        assert.match(await page.evaluate(() => document.body.innerText), /cut short/);
    }
});

test("a small thing that falls far and scatters is in view all the way, and no speck", async () => {
    const pot = { shape: { box: [0.3, 0.3, 0.3] }, position: [0, 15, 0], fracture: { pieces: 16 } };
    const blast = { time: 1.6, position: [0, 2.4, 0], radius: 2, speed: 6 };
    bake("drop", { frames: 90, ground: {}, bodies: [pot], forces: [{ blast }] });
    await open("drop", { wishes: "paused,bare", width: 160, height: 100 });
    for (const frame of [0, 15, 30, 40]) {
        await change({ frame });
        const height = 15 - (9.81 / 2) * (frame / 30) ** 2;
        const [[, top], [, bottom]] = await project([0.15, -0.15].map((rise) => [0, height + rise, 0]));
        assert.ok(top > 0 && bottom < 1 && bottom - top > 0.1, `frame ${frame}: from ${top} to ${bottom}`);
    }
});
