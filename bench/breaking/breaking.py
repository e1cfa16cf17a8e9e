#!/usr/bin/python3
"""Whole bakes of things that break: beside the first release, at ten times the size, and on two threads.

Usage: breaking.py PROGRAM [FIRST_RELEASE]. Without the second program, it is built from git.
Prints Markdown tables.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Scene = dict[str, Any]
PROJECT = Path(__file__).resolve().parents[2]
FIRST_RELEASE = "e068bee"
RUNS = 5


@dataclass(order=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def build_first_release() -> str:
    folder = PROJECT / "build" / "first-release"
    program = folder / "build" / "rigidvat"
    if not program.exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=PROJECT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        subprocess.run(["scripts/build"], cwd=folder, check=True, stdout=sys.stderr)
    return str(program)


def bake_once(program: str, scene: Scene | Path | str, threads: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        file = scene if isinstance(scene, Path) else Path(folder) / "scene.json"
        if not isinstance(scene, Path):
            file.write_text(scene if isinstance(scene, str) else json.dumps(scene))
        start = time.perf_counter()
        with subprocess.Popen(
            [program, "bake", file, "-o", folder, "-q", "--threads", str(threads)]
        ) as child:
            _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            raise SystemExit(f"{program} failed")
        return Cost(
            time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
        )


def best_in_turn(*bakes: tuple[str, Scene | Path | str, int], runs: int = RUNS) -> list[Cost]:
    """The bakes take turns, so that a busy spell on the machine does not fall on one alone."""
    rounds = [[bake_once(*bake) for bake in bakes] for _ in range(runs)]
    return [min(costs[index] for costs in rounds) for index in range(len(bakes))]


def wall(shards: int) -> Scene:
    slab = {"shape": {"box": [5, 3, 0.25]}, "position": [0, 1.5, 0], "material": "concrete", "bonds": True}
    slab |= {"fracture": {"pieces": shards}, "anchors": [{"min": [-9, -1, -1], "max": [9, 0.01, 1]}]}
    ball = {"shape": {"sphere": 0.4}, "material": "steel", "position": [0, 1.5, -2], "velocity": [0, 1, 15]}
    return {"frames": 90, "ground": {"material": "concrete"}, "bodies": [slab, ball]}


def heap(columns: int) -> Scene:
    grid = {"count": [columns, 10, 10], "spacing": [1.1, 1.1, 1.1]}
    boxes = {"shape": {"box": [0.7, 0.5, 0.6]}, "orientation": "random", "position": [0, 6, 0], "grid": grid}
    return {"frames": 120, "ground": {}, "bodies": [boxes]}


def tower(storeys: int) -> Scene:
    """A frame of columns and slabs, strong enough for its height, that loses a ground-floor column."""
    concrete = {"material": "concrete", "bonds": {"strength": 4e5 * storeys + 2e6}}
    bodies: list[Scene] = []
    for storey in range(storeys):
        floor = 3.2 * storey
        slab = {"shape": {"box": [4, 0.2, 4]}, "position": [0, floor + 3.1, 0], "fracture": {"pieces": 40}}
        bodies.append(concrete | slab)
        for x, z in ((-1.6, -1.6), (-1.6, 1.6), (1.6, -1.6), (1.6, 1.6)):
            column = {
                "shape": {"box": [0.4, 3, 0.4]},
                "position": [x, floor + 1.5, z],
                "fracture": {"pieces": 10},
            }
            bodies.append(concrete | column)
    blast = {"position": [1.6, 1.5, 1.6], "time": 0.2, "radius": 2, "speed": 25}
    return {"frames": 120, "ground": {"material": "concrete"}, "bodies": bodies, "forces": [{"blast": blast}]}


def burst(shards: int) -> Scene:
    cube = {"shape": {"box": 2}, "fracture": {"pieces": shards}}
    return {"frames": 60, "bodies": [cube], "forces": [{"blast": {"speed": 10, "radius": 5}}]}


def table(*columns: str) -> None:
    print("\n|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")


def compare_releases(program: str, first: str) -> None:
    breach = subprocess.check_output(
        ["git", "show", f"{FIRST_RELEASE}:examples/wall_breach.json"], cwd=PROJECT, text=True
    )
    table("Two threads", "Release 0.1 (s)", "Now (s)", "Times as fast")
    scenes: dict[str, Scene | str] = {"0.1's wall breach": breach, "A wall of 5,000 shards": wall(5000)}
    for name, scene in scenes.items():
        before, now = best_in_turn((first, scene, 2), (program, scene, 2))
        print(f"| {name} | {before.wall:.2f} | {now.wall:.2f} | {before.wall / now.wall:.1f} |", flush=True)


def compare_threads(program: str) -> None:
    table("Scene", "One thread (s)", "Two threads (s)", "Speed-up")
    house = PROJECT / "examples" / "house.json"
    scenes: dict[str, Scene | Path] = {"A wall of 5,000 shards": wall(5000), "The house": house}
    for name, scene in (scenes | {"A heap of 2,000 boxes": heap(20)}).items():
        one, two = best_in_turn((program, scene, 1), (program, scene, 2))
        print(f"| {name} | {one.wall:.2f} | {two.wall:.2f} | {one.wall / two.wall:.2f} |", flush=True)


def compare_sizes(program: str) -> None:
    table("Ten times the", "CPU before (s)", "CPU after (s)", "Ratio", "Peak MB after")
    for name, small, large, runs in (
        ("shards in a wall, from 500", wall(500), wall(5000), RUNS),
        ("boxes in a heap, from 500", heap(5), heap(50), RUNS),
        ("storeys of a tower, from 2", tower(2), tower(20), RUNS),
        ("shards in a blasted cube, from 10,000", burst(10_000), burst(100_000), 1),
    ):
        before, after = best_in_turn((program, small, 1), (program, large, 1), runs=runs)
        ratio = after.cpu / before.cpu
        print(
            f"| {name} | {before.cpu:.2f} | {after.cpu:.2f} | {ratio:.1f} | {after.megabytes:.0f} |",
            flush=True,
        )


def main() -> None:
    program = sys.argv[1]
    compare_releases(program, sys.argv[2] if len(sys.argv) > 2 else build_first_release())
    compare_threads(program)
    compare_sizes(program)


if __name__ == "__main__":
    main()
