#!/usr/bin/env python3
"""Writes the props of the examples beside this script, as closed OBJ meshes."""

import math
from pathlib import Path

Point = tuple[float, float, float]
Polygon = list[Point]  # Anticlockwise, seen from outside.


def obj_lines(polygons: list[Polygon], earlier: int = 0) -> list[str]:
    """Corners that coincide become one vertex. The file has `earlier` vertices before these."""
    numbers: dict[str, int] = {}
    faces = []
    for polygon in polygons:
        corners = ["v " + " ".join(f"{round(x, 5) + 0.0:g}" for x in point) for point in polygon]
        indices = [earlier + numbers.setdefault(each, len(numbers) + 1) for each in corners]
        faces.append("f " + " ".join(map(str, indices)))
    return [*numbers, *faces]


def write_obj(name: str, comment: str, polygons: list[Polygon]) -> None:
    Path(__file__).with_name(name).write_text("\n".join([f"# {comment}", *obj_lines(polygons), ""]))


def band(first: Polygon, second: Polygon) -> list[Polygon]:
    """Quads that join two loops of equal length."""
    return [[first[i - 1], first[i], second[i], second[i - 1]] for i in range(len(first))]


def t_handle() -> list[Polygon]:
    """A bar along X and a stem down Y. Their radii are equal, so they meet in a mitre."""
    radius, half_bar, stem, sides = 0.012, 0.08, 0.085, 16
    angles = [2 * math.pi * i / sides for i in range(sides)]
    circle = [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]
    right: Polygon = [(half_bar, a, b) for a, b in circle]
    left: Polygon = [(-half_bar, a, b) for a, b in circle]
    foot: Polygon = [(a, -stem, b) for a, b in circle]
    return [
        *band([(max(0, -a), a, b) for a, b in circle], right),
        *band(left, [(min(0, a), a, b) for a, b in circle]),
        *band([(a, -abs(a), b) for a, b in circle], foot),
        right,
        left[::-1],
        foot,
    ]


def gear() -> list[Polygon]:
    """In millimetres and Z up, as CAD programs save their parts."""
    teeth, thickness, bore = 10, 22.0, 18.0
    tooth = [(0.0, 48.0), (0.17, 62.0), (0.43, 62.0), (0.6, 48.0)]  # Share of the pitch, and radius.
    outline = [(2 * math.pi * (i + share) / teeth, radius) for i in range(teeth) for share, radius in tooth]

    def loop(z: float, inner: bool) -> Polygon:
        rim = [(angle, bore if inner else radius) for angle, radius in outline]
        return [(radius * math.cos(angle), radius * math.sin(angle), z) for angle, radius in rim]

    loops = [loop(0, True), loop(0, False), loop(thickness, False), loop(thickness, True)]
    return [quad for i in range(4) for quad in band(loops[i - 1], loops[i])]


def staircase() -> list[Polygon]:
    """Steps that go down towards +Z from a landing, with the bottom step's edge at z = 0."""
    steps, rise, run, half_width, landing = 12, 0.2, 0.27, 1.3, 0.6
    back = -(steps - 1) * run - landing
    profile = [(0.0, 0.0)]
    for step in range(steps):
        profile += [((step + 1) * rise, -step * run), ((step + 1) * rise, -(step + 1) * run)]
    profile[-1:] = [(steps * rise, back), (0.0, back)]
    right: Polygon = [(half_width, y, z) for y, z in profile]
    left: Polygon = [(-half_width, y, z) for y, z in profile]
    fans = [[right[-1], right[i + 1], right[i]] for i in range(len(profile) - 2)]
    mirrored: list[Polygon] = [[(-x, y, z) for x, y, z in fan[::-1]] for fan in fans]
    return [*band(right, left), *fans, *mirrored]


def lathe(profile: list[tuple[float, float]], sides: int, fluting: float = 0) -> list[Polygon]:
    """Turns (radius, height) points about Y, bottom first. Every second edge is cut back by `fluting`."""

    def ring(radius: float, y: float) -> Polygon:
        corners = [(-2 * math.pi * i / sides, radius * (1 - fluting * (i % 2))) for i in range(sides)]
        return [(reach * math.cos(angle), y, reach * math.sin(angle)) for angle, reach in corners]

    rings = [ring(radius, y) for radius, y in profile]
    return [rings[0][::-1], *(quad for pair in zip(rings, rings[1:]) for quad in band(*pair)), rings[-1]]


def vase() -> list[Polygon]:
    """Up the outside, over the lip and down the inside."""
    wall = 0.011
    radii = [0.075, 0.083, 0.108, 0.133, 0.15, 0.158, 0.155, 0.138, 0.105, 0.072, 0.058, 0.062, 0.085]
    outside = [(radius, 0.04 * i) for i, radius in enumerate(radii)]
    inside = [(radius - wall, max(y, wall)) for radius, y in outside]
    return lathe(outside + inside[::-1], 24)


def column() -> list[Polygon]:
    """A fluted shaft that tapers, between a base and a capital."""
    base = [(0.56, 0.0), (0.56, 0.16), (0.47, 0.24), (0.4, 0.36)]
    capital = [(0.33, 4.1), (0.4, 4.2), (0.52, 4.34), (0.52, 4.5)]
    return lathe(base + capital, 32, fluting=0.07)


def link() -> list[Polygon]:
    """A ring of a chain, long in X and flat in Y. The next one lies 0.2 m along."""
    wire, bend, sides, turns = 0.024, 0.055, 6, 4
    straight = 0.1 + wire - bend

    def section(end: int, angle: float) -> Polygon:
        corners = [(bend + wire * math.cos(2 * math.pi * i / sides), i) for i in range(sides)]
        return [
            (
                end * (straight + reach * math.sin(angle)),
                wire * math.sin(2 * math.pi * i / sides),
                end * reach * math.cos(angle),
            )
            for reach, i in corners
        ]

    sections = [section(end, math.pi * i / turns) for end in (1, -1) for i in range(turns + 1)]
    return [quad for i in range(len(sections)) for quad in band(sections[i], sections[i - 1])]


def doorway() -> list[Polygon]:
    """A wall along X, with an opening of 1 m by 2.1 m in the middle."""
    outside = [(2.0, 0.0), (2.0, 2.9), (-2.0, 2.9), (-2.0, 0.0)]
    inside = [(-0.5, 0.0), (-0.5, 2.1), (0.5, 2.1), (0.5, 0.0)]
    front: Polygon = [(x, y, 0.12) for x, y in outside + inside]
    back: Polygon = [(x, y, -0.12) for x, y, _ in front]
    quads = [(i, i + 1, 6 - i, 7 - i) for i in range(3)]
    return [
        *band(back, front),
        *([front[i] for i in quad] for quad in quads),
        *([back[i] for i in quad[::-1]] for quad in quads),
    ]


if __name__ == "__main__":
    write_obj("t_handle.obj", "A T-handle, in metres, Y up. Made by make_props.py.", t_handle())
    write_obj("gear.obj", "A gear, in millimetres, Z up. Made by make_props.py.", gear())
    write_obj("staircase.obj", "A staircase, in metres, Y up. Made by make_props.py.", staircase())
    write_obj("link.obj", "A link of a chain, in metres, Y up. Made by make_props.py.", link())
    write_obj("doorway.obj", "A wall with a doorway, in metres, Y up. Made by make_props.py.", doorway())
