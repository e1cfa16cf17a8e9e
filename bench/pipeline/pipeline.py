#!/usr/bin/python3
"""What skipping saves in a batch, and how each command's cost grows with ten times the work.

Usage: pipeline.py PROGRAM. Prints Markdown tables.
"""

import json
import math
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable

Scene = dict[str, Any]
BATCH_SIZE = 200
RUNS = 2
GROUND = {"ground": {"height": 0}, "frames": 90}
TUMBLE = {"orientation": "random", "angular_velocity": {"min": [-5, -5, -5], "max": [5, 5, 5]}}


def cpu_seconds(program: str, folder: Path, arguments: str) -> float:
    """The least user and system time of several runs."""
    best = math.inf
    for _ in range(RUNS):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([program, *arguments.split(), "--quiet"], cwd=folder, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        best = min(best, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return best


def flight(pieces: int, frames: int) -> Scene:
    grid = {"count": [pieces // 10, 1, 10], "spacing": [1, 0, 1]}
    body = {"shape": {"box": [0.1, 0.2, 0.3]}, "grid": grid, **TUMBLE}
    return {"frames": frames, "collisions": False, "gravity": [0, 0, 0], "bodies": [body]}


def shattering() -> Scene:
    body = {"shape": {"box": [1, 1, 1]}, "position": [0, 2, 0], "fracture": {"pieces": 50}, **TUMBLE}
    return {**GROUND, "bodies": [body]}


def write_scenes(folder: Path, scene: Scene, count: int) -> None:
    (folder / "scenes").mkdir()
    for seed in range(count):
        (folder / "scenes" / f"prop{seed}.json").write_text(json.dumps({**scene, "seed": seed}))


def write_torus(folder: Path, triangles: int) -> None:
    side = round(math.sqrt(triangles / 2))
    with open(folder / "torus.obj", "w") as obj:
        for i in range(side * side):
            around, through = (2 * math.pi * k / side for k in divmod(i, side))
            radius = 1 + 0.4 * math.cos(through)
            print(
                "v", radius * math.cos(around), 0.4 * math.sin(through), radius * math.sin(around), file=obj
            )
        for i in range(side * side):
            row, column = divmod(i, side)
            corners = ((row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column))
            print("f", *(1 + r % side * side + c % side for r, c in corners), file=obj)
    body: Scene = {"shape": {"mesh": "../torus.obj"}, **TUMBLE}
    write_scenes(folder, {"frames": 30, "collisions": False, "bodies": [body]}, 1)


def report_skipping(program: str) -> None:
    print(f"| {BATCH_SIZE} scenes, each | Bake (CPU s) | Unchanged (CPU s) | Ratio |\n|---|---|---|---|")
    for label, scene in (
        ("a box shattered into 50, landing", shattering()),
        ("100 boxes in free flight", flight(100, 120)),
    ):
        with tempfile.TemporaryDirectory() as name:
            write_scenes(Path(name), scene, BATCH_SIZE)
            baking = cpu_seconds(program, Path(name), "bake scenes --force")
            skipping = cpu_seconds(program, Path(name), "bake scenes")
        print(f"| {label} | {baking:.2f} | {skipping:.3f} | 1/{baking / skipping:.0f} |")


def report_growth(program: str) -> None:
    one_scene = {
        "bake": "bake scenes --force",
        "simulate": "simulate scenes/prop0.json -o /dev/null",
        "check": "check scenes/prop0.json",
        "verify": "verify out",
        "diff": "diff out out",
        "inspect": "inspect out/prop0.vat.json",
        "preview": "preview out/prop0.vat.json -o /dev/null",
    }
    many_scenes = {name: one_scene[name] for name in ("bake", "verify", "diff")}
    cases: list[tuple[str, int, Callable[[Path, int], None], dict[str, str]]] = [
        ("pieces", 3000, lambda folder, n: write_scenes(folder, flight(n, 60), 1), one_scene),
        ("frames", 800, lambda folder, n: write_scenes(folder, flight(200, n), 1), one_scene),
        ("triangles", 50_000, write_torus, one_scene),
        ("scenes", 20, lambda folder, n: write_scenes(folder, flight(100, 60), n), many_scenes),
    ]
    print("| CPU time at ten times the |", " | ".join(f"`{name}`" for name in one_scene), "|")
    print("|---" * (len(one_scene) + 1) + "|")
    for label, size, prepare, commands in cases:
        seconds = []
        for count in (size, 10 * size):
            with tempfile.TemporaryDirectory() as name:
                prepare(Path(name), count)
                seconds.append(
                    {key: cpu_seconds(program, Path(name), line) for key, line in commands.items()}
                )
        cells = (f"{seconds[1][key] / seconds[0][key]:.1f}×" if key in commands else "" for key in one_scene)
        print(f"| {label} (from {size:,}) |", " | ".join(cells), "|")


def main() -> None:
    program = str(Path(sys.argv[1]).resolve())
    report_skipping(program)
    print()
    report_growth(program)


if __name__ == "__main__":
    main()
