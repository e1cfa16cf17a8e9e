#!/usr/bin/env python3
"""Writes house.obj beside this script: a concrete frame with brick walls, windows and a timber roof.

Each part is a closed object of its own, which touches its neighbours without overlapping them.
"""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

from make_props import Point, Polygon, band, obj_lines

Span = tuple[float, float]
Opening = tuple[Span, Span]  # Along the wall, and up it.
Part = tuple[str, list[Polygon]]

COLUMNS_X, COLUMNS_Z, COLUMN = (-4.2, -1.4, 1.4, 4.2), (-2.8, 2.8), 0.32
STOREY, SLAB, WALL = 3.0, 0.2, 0.2
HALF_LENGTH, HALF_WIDTH, RIDGE = 4.5, 3.1, 2.0


def about(middle: float, size: float) -> Span:
    return (middle - size / 2, middle + size / 2)


def prism(outline: list[tuple[float, float]], x: Span) -> list[Polygon]:
    """A convex outline of (y, z) points, anticlockwise seen from +X, drawn out along X."""
    left: Polygon = [(x[0], y, z) for y, z in outline]
    right: Polygon = [(x[1], y, z) for y, z in outline]
    return [*band(left, right), left[::-1], right]


def box(x: Span, y: Span, z: Span) -> list[Polygon]:
    return prism([(y[0], z[0]), (y[1], z[0]), (y[1], z[1]), (y[0], z[1])], x)


def panel(extent: Opening, depth: Span, openings: list[Opening]) -> list[Polygon]:
    """A wall along X. It is made of blocks on a grid, less the faces that two of them share."""
    lines = [sorted({edge for each in [extent, *openings] for edge in each[axis]}) for axis in (0, 1)]
    faces: dict[frozenset[Point], Polygon] = {}
    for x, y in itertools.product(*(zip(edges, edges[1:]) for edges in lines)):
        if not any(a[0] <= x[0] < a[1] and b[0] <= y[0] < b[1] for a, b in openings):
            for face in box(x, y, depth):
                if faces.pop(frozenset(face), None) is None:
                    faces[frozenset(face)] = face
    return list(faces.values())


def glazed_wall(name: str, extent: Opening, middle: float, windows: list[Opening]) -> Iterator[Part]:
    bar = 0.08
    yield f"wall_{name}", panel(extent, about(middle, WALL), windows)
    for number, (x, y) in enumerate(windows):
        light = ((x[0] + bar, x[1] - bar), (y[0] + bar, y[1] - bar))
        yield f"frame_{name}_{number}", panel((x, y), about(middle, 0.1), [light])
        yield f"glass_{name}_{number}", box(*light, about(middle, 0.012))


def turned(parts: Iterable[Part]) -> Iterator[Part]:
    """By a quarter turn about Y, which takes Z to X."""
    for name, polygons in parts:
        yield name, [[(z, y, -x) for x, y, z in polygon] for polygon in polygons]


def storey(level: int) -> Iterator[Part]:
    """Below, two bays are an open porch, so that its two outer columns keep the house from tipping."""
    floor = level * STOREY
    height = (floor, floor + STOREY - SLAB)

    def window(middle: float, width: float) -> Opening:
        return (about(middle, width), (floor + 0.8, floor + 2.3))

    for number, (x, z) in enumerate(itertools.product(COLUMNS_X, COLUMNS_Z)):
        if level > 0 or x != COLUMNS_X[2]:
            yield f"column_{level}_{number}", box(about(x, COLUMN), height, about(z, COLUMN))
    yield f"slab_{level}", box(
        (-HALF_LENGTH, HALF_LENGTH), (height[1], floor + STOREY), (-HALF_WIDTH, HALF_WIDTH)
    )
    bays = 3 if level > 0 else 1
    for bay in range(bays):
        between = (COLUMNS_X[bay] + COLUMN / 2, COLUMNS_X[bay + 1] - COLUMN / 2)
        middle = sum(between) / 2
        for side, z in zip(("north", "south"), COLUMNS_Z):
            yield from glazed_wall(f"{side}_{level}_{bay}", (between, height), z, [window(middle, 1.2)])
    across = (COLUMNS_Z[0] + COLUMN / 2, COLUMNS_Z[1] - COLUMN / 2)
    yield from turned(glazed_wall(f"west_{level}", (across, height), COLUMNS_X[0], []))
    east = [window(-1.2, 1.4), window(1.2, 1.4)]
    yield from turned(glazed_wall(f"east_{level}", (across, height), COLUMNS_X[bays], east))
    if level > 0:
        door = (about(0, 1), (floor, floor + 2.1))
        yield from turned([("wall_inner", panel((across, height), about(COLUMNS_X[1], WALL), [door]))])


def roof() -> Iterator[Part]:
    """Boards on rafters, whose feet stand on the top slab, over a gable at each end."""
    eaves, rafter, board, rows = 2 * STOREY, 0.2, 0.04, 8

    def slope(side: int, reach: Span, lift: Span, x: Span) -> list[Polygon]:
        """Between two distances from the ridge, and two heights over the slope of the gables."""
        corners = [(reach[0], lift[0]), (reach[0], lift[1]), (reach[1], lift[1]), (reach[1], lift[0])]
        outline = [(eaves + RIDGE * (1 - out / foot) + up, side * out) for out, up in corners]
        return prism(outline[::side], x)

    foot = HALF_WIDTH - rafter * HALF_WIDTH / RIDGE
    for name, x in (("west", COLUMNS_X[0]), ("east", COLUMNS_X[-1])):
        yield f"wall_gable_{name}", prism([(eaves, -foot), (eaves + RIDGE, 0), (eaves, foot)], about(x, WALL))
    for name, side in (("south", 1), ("north", -1)):
        for number in range(7):
            outline = [(eaves + RIDGE, 0.0), (eaves + RIDGE + rafter, 0.0)]
            outline += [(eaves, side * foot * (1 + rafter / RIDGE)), (eaves, side * foot)]
            yield f"rafter_{name}_{number}", prism(outline[::side], about(1.4 * (number - 3), 0.1))
        for row in range(rows):
            reach = (0.005 + row * 0.385, 0.365 + row * 0.385)
            ends = (-4.7, 1.4 if row % 2 else -1.4, 4.7)
            for number, length in enumerate(zip(ends, ends[1:])):
                yield f"board_{name}_{row}_{number}", slope(side, reach, (rafter, rafter + board), length)


if __name__ == "__main__":
    lines = ["# A house, in metres, Y up. Made by make_house.py."]
    for part, shape in [*storey(0), *storey(1), *roof()]:
        lines += [f"o {part}", *obj_lines(shape, sum(line.startswith("v ") for line in lines))]
    Path(__file__).with_name("house.obj").write_text("\n".join([*lines, ""]))
