#!/usr/bin/env python3
"""Writes the props that wear a material beside this script. make_images.py makes their images."""

import math
from collections.abc import Callable
from pathlib import Path

from make_props import Point, Polygon, band, column, vase

Paint = Callable[[Polygon], list[tuple[float, float]]]  # The UV of each corner.


def write_textured(
    name: str, comment: str, polygons: list[Polygon], material: str, paint: Paint | None = None
) -> None:
    """Corners that coincide become one vertex. `material` is the text of an MTL file, after its name."""
    lines: dict[str, dict[str, int]] = {"v": {}, "vt": {}}

    def number(kind: str, values: tuple[float, ...]) -> int:
        line = f"{kind} " + " ".join(f"{round(x, 5) + 0.0:g}" for x in values)
        return lines[kind].setdefault(line, len(lines[kind]) + 1)

    faces = []
    for polygon in polygons:
        corners = [str(number("v", point)) for point in polygon]
        if paint:
            corners = [f"{corner}/{number('vt', uv)}" for corner, uv in zip(corners, paint(polygon))]
        faces.append("f " + " ".join(corners))
    file = Path(__file__).with_name(name)
    file.with_suffix(".mtl").write_text(f"newmtl {file.stem}\nKd 1 1 1\n{material}\n")
    head = [f"# {comment}", f"mtllib {file.stem}.mtl", f"usemtl {file.stem}"]
    file.write_text("\n".join([*head, *lines["v"], *lines["vt"], *faces, ""]))


def box(low: Point, high: Point) -> list[Polygon]:
    plan = [(low[0], low[2]), (low[0], high[2]), (high[0], high[2]), (high[0], low[2])]
    bottom: Polygon = [(x, low[1], z) for x, z in plan]
    top: Polygon = [(x, high[1], z) for x, z in plan]
    return [bottom[::-1], *band(bottom, top), top]


def round_vase(polygon: Polygon) -> list[tuple[float, float]]:
    """Six times round the outside. The foot and the inside take one plain spot of the image."""
    if len(polygon) > 4 or polygon[2][1] <= polygon[1][1]:
        return [(0.5 + x / 10, 0.8 + z / 10) for x, _, z in polygon]
    start = round(math.atan2(-polygon[0][2], polygon[0][0]) / (2 * math.pi) * 24) % 4 / 4
    return [(start + step / 4, y / 0.48) for step, (_, y, _) in zip((0, 1, 1, 0), polygon)]


def fence() -> list[Polygon]:
    """Boards on two rails on four posts, across the Z axis. They touch, and do not overlap."""
    boards = [
        box((i * 0.2 - 2.39, 0.06, -0.025), (i * 0.2 - 2.22, 1.6 + i * 7 % 5 / 80, 0)) for i in range(24)
    ]
    rails = [box((-2.4, y, 0), (2.4, y + 0.09, 0.045)) for y in (0.35, 1.2)]
    posts = [box((x - 0.05, 0, 0.045), (x + 0.05, 1.5, 0.145)) for x in (-2.3, -0.6, 0.6, 2.3)]
    return [face for part in boards + rails + posts for face in part]


def along_grain(polygon: Polygon) -> list[tuple[float, float]]:
    """v runs the longest way, and each face starts at another place in the image."""
    columns = [[point[axis] for point in polygon] for axis in range(3)]
    _, across, along = sorted(columns, key=lambda values: max(values) - min(values))
    return [(2 * u, v + 3.7 * min(across)) for u, v in zip(across, along)]


if __name__ == "__main__":
    made = "in metres, Y up. Made by make_textured.py."
    stone = "map_Kd -s 0.5 0.5 1 weathered.png"
    write_textured("vase.obj", f"A vase, {made}", vase(), "Pr 0.2\nmap_Kd glaze.png", round_vase)
    write_textured("column.obj", f"A column, {made}", column(), stone)
    write_textured("wall.obj", f"A wall, {made}", box((-2.5, -1.5, -0.125), (2.5, 1.5, 0.125)), stone)
    write_textured(
        "pane.obj", f"A pane, {made}", box((-0.6, -0.75, -0.005), (0.6, 0.75, 0.005)), "Pr 0.05\nd 0.4"
    )
    write_textured("fence.obj", f"A fence, {made}", fence(), "map_Kd wood.png", along_grain)
