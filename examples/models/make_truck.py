#!/usr/bin/env python3
"""Writes truck.gltf beside this script. It faces +Z, and its wheels turn once in 0.4 s, for 6.6 m/s."""

import base64
import json
import math
import struct
from pathlib import Path
from typing import Any

from make_props import Point, Polygon, band
from make_textured import box

RADIUS, PERIOD = 0.42, 0.4  # m, s
COLORS = {"paint": (0.45, 0.06, 0.04), "rubber": (0.02, 0.02, 0.02), "steel": (0.5, 0.5, 0.52)}
COLORS["window"] = (0.03, 0.07, 0.1)


def prism(outline: list[tuple[float, float]], half_width: float) -> list[Polygon]:
    """Of convex (y, z) corners, anticlockwise about +X."""
    right: Polygon = [(half_width, y, z) for y, z in outline]
    left: Polygon = [(-half_width, y, z) for y, z in outline]
    return [*band(left, right), right, left[::-1]]


def disc(radius: float, sides: int, half_width: float) -> list[Polygon]:
    angles = [2 * math.pi * i / sides for i in range(sides)]
    return prism([(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles], half_width)


class Gltf:
    def __init__(self) -> None:
        self.data = b""
        self.lists: dict[str, list[Any]] = {
            key: [] for key in ("bufferViews", "accessors", "meshes", "nodes")
        }

    def add(self, key: str, item: Any) -> int:
        self.lists[key].append(item)
        return len(self.lists[key]) - 1

    def accessor(self, rows: list[Any]) -> int:
        kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[len(rows[0])]
        packed = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed
        columns = list(zip(*struct.iter_unpack(f"<{len(rows[0])}f", packed)))
        bounds = {"min": [min(each) for each in columns], "max": [max(each) for each in columns]}
        shape = {"componentType": 5126, "count": len(rows), "type": kind}
        return self.add("accessors", {"bufferView": view, **shape, **bounds})

    def mesh(self, **polygons_by_material: list[Polygon]) -> int:
        primitives = []
        for material, polygons in polygons_by_material.items():
            corners = [face[k] for face in polygons for i in range(2, len(face)) for k in (0, i - 1, i)]
            attributes = {"POSITION": self.accessor(corners)}
            primitives.append({"attributes": attributes, "material": list(COLORS).index(material)})
        return self.add("meshes", {"primitives": primitives})


def truck() -> dict[str, Any]:
    gltf = Gltf()
    hull = prism([(0.5, -2.3), (1.2, -2.3), (1.2, 1.2), (1.1, 2.2), (0.5, 2.25)], 0.85)
    roof = box((-0.82, 1.75, -0.45), (0.82, 1.83, 0.75))
    cab = prism([(1.2, -0.45), (1.75, -0.4), (1.75, 0.7), (1.2, 1.15)], 0.8)
    bumper = box((-0.95, 0.42, 2.25), (0.95, 0.68, 2.4))
    gltf.add("nodes", {"name": "body", "mesh": gltf.mesh(paint=hull + roof, window=cab, steel=bumper)})

    wheel = gltf.mesh(rubber=disc(RADIUS, 16, 0.13), steel=disc(0.24, 5, 0.15))
    places: list[Point] = [(x, RADIUS, z) for x in (-0.88, 0.88) for z in (-1.4, 1.45)]
    wheels = [
        gltf.add("nodes", {"name": f"wheel_{i}", "mesh": wheel, "translation": at})
        for i, at in enumerate(places)
    ]
    times = gltf.accessor([(PERIOD * i / 4,) for i in range(5)])
    turns = gltf.accessor([(math.sin(math.pi * i / 4), 0, 0, math.cos(math.pi * i / 4)) for i in range(5)])
    channels = [{"sampler": 0, "target": {"node": node, "path": "rotation"}} for node in wheels]
    uri = "data:application/octet-stream;base64," + base64.b64encode(gltf.data).decode()
    return {
        "asset": {"version": "2.0", "generator": "make_truck.py"},
        "scene": 0,
        "scenes": [{"nodes": [0, *wheels]}],
        "materials": [
            {"name": name, "pbrMetallicRoughness": {"baseColorFactor": [*color, 1], "metallicFactor": 0}}
            for name, color in COLORS.items()
        ],
        "animations": [
            {"name": "roll", "samplers": [{"input": times, "output": turns}], "channels": channels}
        ],
        **gltf.lists,
        "buffers": [{"byteLength": len(gltf.data), "uri": uri}],
    }


if __name__ == "__main__":
    Path(__file__).with_name("truck.gltf").write_text(json.dumps(truck()) + "\n")
