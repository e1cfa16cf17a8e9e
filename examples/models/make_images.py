#!/usr/bin/env python3
"""Writes the images of the examples beside this script. Each one tiles."""

import math
import random
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

Field = Callable[[float, float], float]  # Of u and v, from 0 to 1.
SIDE, SHADES = 256, 32


def noise(seed: int, across: int, up: int, octaves: int = 4) -> Field:
    """About -1 to 1, with that many of its broadest bumps each way."""
    chance = random.Random(seed)
    grids = [
        [[2 * chance.random() - 1 for _ in range(across << octave)] for _ in range(up << octave)]
        for octave in range(octaves)
    ]

    def blend(grid: list[list[float]], u: float, v: float) -> float:
        (x, s), (y, t) = divmod(u % 1 * len(grid[0]), 1), divmod(v % 1 * len(grid), 1)
        s, t = s * s * (3 - 2 * s), t * t * (3 - 2 * t)
        low, high = (row[int(x) - 1] * (1 - s) + row[int(x)] * s for row in (grid[int(y) - 1], grid[int(y)]))
        return low * (1 - t) + high * t

    return lambda u, v: sum(blend(grid, u, v) * 0.65**octave for octave, grid in enumerate(grids)) * 0.7


def write_png(name: str, dark: str, light: str, field: Field) -> None:
    """The field runs from -1 for the dark colour to 1 for the light one."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    def shade(x: int, y: int) -> int:
        return min(max(int((field((x + 0.5) / SIDE, 1 - (y + 0.5) / SIDE) + 1) / 2 * SHADES), 0), SHADES - 1)

    ends = list(zip(bytes.fromhex(dark), bytes.fromhex(light)))
    palette = bytes(a + (b - a) * step // (SHADES - 1) for step in range(SHADES) for a, b in ends)
    rows = b"".join(bytes([0, *(shade(x, y) for x in range(SIDE))]) for y in range(SIDE))
    Path(__file__).with_name(name).write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", SIDE, SIDE, 8, 3, 0, 0, 0))
        + chunk(b"PLTE", palette)
        + chunk(b"IDAT", zlib.compress(rows, 9))
        + chunk(b"IEND", b"")
    )


def weathered() -> Field:
    """Stains, streaks of rain and small pores."""
    stains, streaks, pores = noise(1, 3, 3, 6), noise(2, 20, 2, 3), noise(3, 64, 64, 2)
    return lambda u, v: 0.2 + 0.45 * stains(u, v) + 0.15 * streaks(u, v) - 3 * max(pores(u, v) - 0.6, 0)


def rubble() -> Field:
    """Dark and pale pebbles in sand."""
    dark, pale, sand = noise(4, 22, 22, 2), noise(5, 28, 28, 2), noise(6, 32, 32)
    return lambda u, v: 0.15 + 0.4 * sand(u, v) + (-0.65 if dark(u, v) > 0.4 else 0.5 * (pale(u, v) > 0.42))


def wood() -> Field:
    """The grain runs along v."""
    rings, fibres = noise(7, 5, 1, 2), noise(8, 48, 3, 3)
    return lambda u, v: 0.25 * math.sin(2 * math.pi * (14 * u + 2.5 * rings(u, v))) + 0.7 * fibres(u, v)


def glaze(u: float, v: float) -> float:
    """Bands, waves and a row of flowers, for a sixth of the way round a vase."""
    x, y = u - 0.5, (v - 0.42) * 3.4
    flower = 0.05 < math.hypot(x, y) < 0.2 + 0.22 * abs(math.cos(4 * math.atan2(y, x)))
    wave = any(abs(v - middle - 0.018 * math.sin(6 * math.pi * u)) < 0.01 for middle in (0.2, 0.64))
    band = v < 0.1 or v > 0.93 or any(abs(v - middle) < 0.007 for middle in (0.13, 0.26, 0.58, 0.71, 0.9))
    return -1 if flower or wave or band else 1


if __name__ == "__main__":
    write_png("weathered.png", "6f6a61", "dedad0", weathered())
    write_png("rubble.png", "5e574e", "eee4d2", rubble())
    write_png("grit.png", "b9a98e", "fff8ea", noise(9, 16, 16, 5))
    write_png("wood.png", "a98254", "f6e2b8", wood())
    write_png("glaze.png", "1f3f8f", "f2f0e8", glaze)
