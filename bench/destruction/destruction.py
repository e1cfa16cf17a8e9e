#!/usr/bin/python3
"""How long the destruction examples take from JSON to files, against how long they play.

Usage: destruction.py PROGRAM. Prints a Markdown table.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
RUNS = 3


def bake(program: str, scene: Path, threads: int, *flags: str) -> tuple[float, float, int, float]:
    """The least wall and CPU seconds of several runs, the pieces, and the seconds that the bake plays."""
    wall = cpu = math.inf
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "bake", str(scene), "-o", folder, "--threads", str(threads), "--force", "--quiet"]
        for _ in range(RUNS):
            before, start = os.times(), time.perf_counter()
            subprocess.run([*command, *flags], check=True)
            wall, after = min(wall, time.perf_counter() - start), os.times()
            cpu = min(cpu, sum(after[2:4]) - sum(before[2:4]))
        manifest = json.loads((Path(folder) / f"{scene.stem}.vat.json").read_text())
    return wall, cpu, manifest["pieces"], manifest["frames"] / manifest["fps"]


def print_row(name: str, threads: int, result: tuple[float, float, int, float]) -> None:
    wall, cpu, pieces, plays = result
    print(f"| {name} | {pieces} | {plays:g} | {threads} | {wall:.2f} | {cpu:.2f} | {plays / wall:.1f} |")


def compare_debris(program: str, scene: Path) -> None:
    """Prints the rows of one bake without debris and with 5,000 bits."""
    bare = bake(program, scene, 1, "--set", "bodies.wall.debris=false")
    gritty = bake(program, scene, 1, "--set", 'bodies.wall.debris={"count": 5000}')
    print_row(f"{scene.stem}, no debris", 1, bare)
    print_row(f"{scene.stem}, 5,000 bits (CPU {gritty[1] / bare[1] - 1:+.0%})", 1, gritty)


def main() -> None:
    print("| Example | Pieces | Plays (s) | Threads | Bakes (s) | CPU (s) | Times faster than it plays |")
    print("|---" * 7 + "|")
    for name in ("house", "wall_breach", "vase", "glass_pane", "column"):
        for threads in (1, 2) if name == "wall_breach" else (2,):
            print_row(name, threads, bake(sys.argv[1], EXAMPLES / f"{name}.json", threads))
        if name == "wall_breach":
            compare_debris(sys.argv[1], EXAMPLES / f"{name}.json")


if __name__ == "__main__":
    main()
