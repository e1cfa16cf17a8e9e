"""Retimed bakes and merged variants, texel by texel, against closed forms."""
from __future__ import annotations

import itertools

import numpy as np
from harness import MM, TARGETS, Array, BakeTest, Motion, Scene, free_scene, main, quarters, steady
from harness import vat_decode

CUBE = {"shape": {"box": [1, 1, 1]}}
FRAMES = 8
# Where each variant starts, its velocity and its spin. The second turns 1.3 times a frame.
THROWS = {
    "slow": ([0, 0, 0], [1, 0, 0], [0, 3, 0]),
    "fast": ([0, 1, 0], [0, 0, -2], [147, 0, 196]),
    "back": ([-1, 0, 2], [0, 1, 1], [-9, 4, 1]),
}


def merged_throws(**keys: object) -> Scene:
    names = ("bodies.0.position", "bodies.0.velocity", "bodies.0.angular_velocity")
    variants = {name: dict(zip(names, throw)) for name, throw in THROWS.items()}
    return free_scene(FRAMES, CUBE, variants=variants, **keys)


def thrown(name: str, first: int) -> Motion:
    """The mesh rests at the origin, where the first variant starts."""
    start, velocity, spin = THROWS[name]
    motion = steady(np.zeros(3), velocity, spin)
    return lambda frame, rest, piece: motion(frame - first, rest, piece) + start


class MergedVariants(BakeTest):
    def test_each_clip_plays_its_variant_and_its_last_frame_turns_no_further(self) -> None:
        for target, layout in itertools.product(TARGETS, ({}, {"spare_texture": True})):
            played = self.bake(merged_throws(), target=target, merge_variants=True, **layout).play()
            self.assertEqual(played.bake.frames, 3 * FRAMES)
            for first, name in zip(range(0, 3 * FRAMES, FRAMES), THROWS):
                last = first + FRAMES - 1
                self.within(played.error(thrown(name, first), range(first, last + 1)), 0.01 * MM)
                self.within(played.error(thrown(name, first), first + quarters(FRAMES)), 0.1 * MM)
                turns = played.bake.textures["rot"][first : last + 1, 0, 3]
                self.assertTrue(turns[:-1].all() and turns[-1] == 0, turns)
                held = played.bake.poses(last + 0.5).quaternion
                np.testing.assert_array_equal(held, played.bake.poses(last).quaternion)

    def test_eight_bits_mark_a_last_frame_as_still(self) -> None:
        played = self.bake(merged_throws(), target="unity", format="png8", merge_variants=True).play()
        turns = np.round(played.bake.textures["rot"][:, 0, 3] * 255)
        self.assertEqual(list(turns[FRAMES - 1 :: FRAMES]), [128] * 3)

    def test_no_acceleration_spans_two_clips(self) -> None:
        scene = merged_throws(gravity=[0, -10, 0])
        baked = self.bake(scene, target="unity", smooth_trajectories=True, merge_variants=True)
        upwards = baked.play().bake.textures["col"][:, 0, 1].reshape(3, FRAMES)
        np.testing.assert_allclose(upwards, [[0] + [-10] * (FRAMES - 2) + [0]] * 3, atol=0.01)
        self.assertIn("start those clips a frame late", baked.warnings)

    def test_a_looped_clip_turns_on_to_its_own_first_frame(self) -> None:
        spins = {f"t{n}": {"bodies.0.angular_velocity": [0, n * 2 * np.pi * 30 / FRAMES, 0]} for n in (1, 3)}
        spins["t3"]["bodies.0.rotation_degrees"] = [40, 0, 0]
        for smooth in (False, True):
            output = {"target": "godot", "loop": True, "merge_variants": True, "smooth_trajectories": smooth}
            baked = self.bake(free_scene(FRAMES, CUBE, variants=spins), **output)
            turns = np.abs(baked.play().bake.textures["rot"][:, 0, 3])
            np.testing.assert_allclose(turns, np.repeat([1 / FRAMES, 3 / FRAMES], FRAMES), atol=1e-5)
            self.assertEqual(baked.warnings, "")
            self.within(baked.verify()["max_error_between_frames"], 0.1 * MM)


class Retimed(BakeTest):
    def test_frames_and_the_spin_between_them_follow_the_map(self) -> None:
        keys = np.array([[0, 0], [0.1, 0.1], [0.2, 0.11], [0.3, 0.11], [0.4, 1.3], [0.5, 0.2]])
        velocity, spin = [0.5, 1, 0], [12, -16, 15]
        body = {**CUBE, "velocity": velocity, "angular_velocity": spin}
        scene = {"gravity": [0, 0, 0], "bodies": [body], "retime": keys.tolist()}
        plain = steady(np.zeros(3), velocity, spin, fps=1)

        def mapped(frame: float, rest: Array, piece: Array) -> Array:
            return plain(float(np.interp(frame / 30, *keys.T)), rest, piece)

        for target in TARGETS:
            played = self.bake(scene, target=target).play()
            self.assertEqual(played.bake.frames, 16)
            self.within(played.error(mapped, range(16)), 0.01 * MM, f"retimed frames, {target}")
            self.within(played.error(mapped, quarters(16)), 0.01 * MM, f"between them, {target}")

    def test_the_spare_texture_is_in_played_time_and_of_its_own_clip(self) -> None:
        # The underside falls for 0.5 s.
        body = {"shape": {"box": [0.2, 0.2, 0.2]}, "position": [0, 1.32625, 0], "restitution": 0}
        maps = {"slow": [[0, 0], [2, 1]], "back": [[0, 0.8], [2, 0]], "short": [[0, 0], [2, 0.2]]}
        maps["after"] = [[0, 0.9], [2, 1]]
        scene = {"ground": {}, "bodies": [body], "variants": {k: {"retime": v} for k, v in maps.items()}}
        spare = self.bake(scene, spare_texture=True, merge_variants=True).folder / "tex/scene_col2.exr"
        speed, impact = vat_decode.read_texture(spare)[:, 0, :2].T.reshape(2, 4, 61)
        np.testing.assert_allclose(impact, np.repeat([[1], [0.75], [-1], [0]], 61, 1), atol=0.045)
        np.testing.assert_allclose(speed[0, :25], 9.81 * np.arange(25) / 60 * 0.5, atol=1e-5)
        np.testing.assert_allclose(speed[1, 30:], 9.81 * np.arange(30, -1, -1) / 75 * 0.4, atol=1e-5)


if __name__ == "__main__":
    main()
