#!/usr/bin/env python3
"""Writes statue.obj beside this script: rounded blocks, blended and then meshed by surface nets."""

import itertools
import math
from functools import cache

from make_props import Point, Polygon
from make_textured import write_textured

Cell = tuple[int, ...]
STEP = 0.04  # m

# Centre, half sizes, rounding and lean. Each is mirrored in X.
Block = tuple[Point, Point, float, float]
ADDED: list[Block] = [
    ((0, 0.42, 0), (0.4, 0.62, 0.27), 0.2, 0),  # Trunk.
    ((0.4, 0.55, -0.02), (0.08, 0.38, 0.1), 0.08, 0),  # Arm.
    ((0.24, 0.24, 0.22), (0.18, 0.06, 0.08), 0.06, 0),  # Hand.
    ((0, 1.1, -0.03), (0.22, 0.2, 0.19), 0.17, 0),  # Neck.
    ((0, 1.68, 0.02), (0.28, 0.55, 0.24), 0.13, -0.1),  # Head.
    ((0, 1.2, 0.22), (0.23, 0.09, 0.14), 0.07, 0),  # Chin.
    ((0, 1.39, 0.31), (0.15, 0.035, 0.09), 0.03, 0),  # Lips.
    ((0, 1.75, 0.28), (0.055, 0.21, 0.09), 0.04, -0.36),  # Nose.
    ((0.06, 1.57, 0.33), (0.06, 0.05, 0.09), 0.05, 0),  # Nostril.
    ((0, 2.01, 0.22), (0.26, 0.05, 0.09), 0.04, 0),  # Brow.
    ((0.3, 1.73, -0.05), (0.045, 0.26, 0.06), 0.04, -0.1),  # Ear.
]
EYE: Block = ((0.18, 1.87, 0.27), (0.11, 0.08, 0.11), 0.07, 0)


def outside(block: Block, x: float, y: float, z: float) -> float:
    (cx, cy, cz), half, rounding, lean = block
    offsets = (abs(x) - cx, y - cy, z - cz - lean * (y - cy))
    beyond = [abs(offset) - size + rounding for offset, size in zip(offsets, half)]
    return math.hypot(*(max(each, 0) for each in beyond)) + min(max(beyond), 0) - rounding


def place(corner: Cell) -> list[float]:
    return [(index + 0.5) * STEP for index in corner]


@cache
def distance(corner: Cell) -> float:
    x, y, z = place(corner)
    sharpness = 60
    body = -math.log(sum(math.exp(-sharpness * outside(block, x, y, z)) for block in ADDED)) / sharpness
    return max(body, -outside(EYE, x, y, z), -y)


def moved(corner: Cell, axis: int, steps: int) -> Cell:
    return tuple(index + steps * (own == axis) for own, index in enumerate(corner))


@cache
def vertex(cell: Cell) -> Point:
    """The mean of the places where the surface crosses the cell's edges. The foot is made flat."""
    crossings = []
    for corner in itertools.product(*((index, index + 1) for index in cell)):
        for axis in range(3):
            start, end = distance(corner), distance(moved(corner, axis, 1))
            if corner[axis] == cell[axis] and (start < 0) != (end < 0):
                crossings.append(place(corner))
                crossings[-1][axis] += STEP * start / (start - end)
    x, y, z = (round(sum(values) / len(crossings), 3) for values in zip(*crossings))
    return x, 0 if cell[1] < 0 else y, z


def statue() -> list[Polygon]:
    quads = []
    for corner in itertools.product(range(-15, 15), range(-2, 60), range(-11, 14)):
        for axis in range(3):
            if (distance(corner) < 0) != (distance(moved(corner, axis, 1)) < 0):
                first, second = (axis + 1) % 3, (axis + 2) % 3
                around = [(-1, -1), (0, -1), (0, 0), (-1, 0)]
                quad = [vertex(moved(moved(corner, first, a), second, b)) for a, b in around]
                quads.append(quad if distance(corner) < 0 else quad[::-1])
    return quads


if __name__ == "__main__":
    comment = "A stone figure, in metres, Y up. Made by make_statue.py."
    write_textured("statue.obj", comment, statue(), "map_Kd weathered.png")
