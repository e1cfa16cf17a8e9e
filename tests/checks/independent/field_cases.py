"""What VAT bakers are known to get wrong, each as a small scene with its right result."""
from __future__ import annotations

import itertools
import json
import re
import struct
from pathlib import Path

import numpy as np
from harness import MM, MODELS, TARGETS, Array, Baked, BakeTest, Played, free_scene, main, rotate, steady
from harness import turn, vat_decode

CUBE = {"shape": {"box": [1, 1, 1]}}
TETRAHEDRON = [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]]


def glb_attribute(file: Path, name: str, primitive: int = 0) -> Array:
    """A float attribute, exactly as stored."""
    data = file.read_bytes()
    size = struct.unpack_from("<I", data, 12)[0]
    document = json.loads(data[20 : 20 + size])
    accessor = document["accessors"][document["meshes"][0]["primitives"][primitive]["attributes"][name]]
    view, width = document["bufferViews"][accessor["bufferView"]], int(accessor["type"][3])
    start = 28 + size + view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
    return np.ndarray((accessor["count"], width), "<f4", data, start, (view.get("byteStride", 4 * width), 4))


def corners_of_triangles(played: Played, frame: float) -> Array:
    """(T, 3, 3), in metres."""
    triangles = played.bake.mesh.triangles[played.live[played.bake.mesh.triangles[:, 0]]]
    return np.asarray(played.bake.vertices(frame)[triangles].astype(float) / played.unit)


def widest_crack(played: Played, reference: Played) -> float:
    """Between vertices that coincide in the reference, which is the same mesh in source units."""
    seam = np.unique(reference.rest.round(5) + 0.0, axis=0, return_inverse=True)[1].ravel()
    points = np.unique(np.c_[seam, played.at(0) - reference.rest], axis=0)
    gaps = [np.linalg.norm(points[k:, 1:] - points[:-k, 1:], axis=1) for k in range(1, 12)]
    return max(gap[points[k:, 0] == points[:-k, 0]].max(initial=0) for k, gap in enumerate(gaps, 1))


class WriterAndShaderDisagree(BakeTest):
    def test_pieces_turn_about_their_centre_of_mass(self) -> None:
        centre, offset, q = np.array([3, 2, -1]), np.array([5, -2, 1]), turn([1, 0, 0], np.pi / 2)
        off_centre = {"hull": (np.array(list(itertools.product((-0.5, 0.5), repeat=3))) + offset).tolist()}
        bodies = [
            {**CUBE, "position": centre.tolist()},
            {"shape": off_centre, "position": (centre - offset).tolist()},
            {"shape": off_centre, "position": list(centre - rotate(q, offset)), "orientation": list(q)},
        ]
        for body, target in itertools.product(bodies, TARGETS[:3]):
            scene = free_scene(31, {**body, "angular_velocity": [0, np.pi / 2, 0]})
            played = self.bake(scene, target=target).play(half=True)
            corner = np.linalg.norm(played.rest - [3.5, 2.5, -0.5], axis=1) < 1e-5
            self.within(np.linalg.norm(played.at(30)[corner] - [3.5, 2.5, -1.5], axis=1).max(), 3 * MM)

    def test_motion_goes_the_same_way_in_every_target(self) -> None:
        # With a sphere's inertia the spin stays steady.
        body = {"shape": {"hull": TETRAHEDRON}, "inertia": [1, 1, 1], "velocity": [1, 2, 3]}
        for target, spin in itertools.product(TARGETS, np.eye(3) * np.pi / 2):
            scene = free_scene(5, {**body, "angular_velocity": list(spin)}, fps=4)
            played = self.bake(scene, target=target).play()
            self.within(
                played.error(steady(np.mean(TETRAHEDRON, 0), [1, 2, 3], spin, 4), range(5)), 0.05 * MM
            )
            self.assertAlmostEqual(np.linalg.det(corners_of_triangles(played, 4)).sum() / 6, 1, 4)
            rows = played.bake.textures["pos"][:, 0, :3]
            self.assertAlmostEqual(np.linalg.norm(rows[4] - rows[0]) / played.unit, 3.7417, 2)

    def test_data_in_extra_uv_sets_arrives_unchanged(self) -> None:
        for target in ("godot", "threejs"):
            baked = self.bake(free_scene(2, {**CUBE, "position": [0.25, 2, -3]}), target=target)
            third, fourth = (
                glb_attribute(baked.folder / "geo/scene_mesh.glb", f"TEXCOORD_{k}") for k in (2, 3)
            )
            self.assertEqual([third[0, 0], *fourth[0]], [0.25, 2, -3])

    def test_each_uv_set_is_there_and_in_its_place(self) -> None:
        points = "".join(f"v {x} {y} {z}\n" for x, y, z in TETRAHEDRON)
        faces = "f 1/1 3/1 2/1\nf 1/1 2/1 4/1\nf 1/1 4/1 3/1\nf 2/1 3/1 4/1\n"
        one_set = self.write("one.obj", points + "vt 0.25 0.75\n" + faces)
        several = self.bake(free_scene(2, {"shape": {"mesh": str(one_set)}})).folder / "geo/scene_mesh.glb"
        for model in (MODELS / "featuretype.STL", one_set, several):
            baked = self.bake(free_scene(2, {"shape": {"mesh": str(model)}, "velocity": [30, 0, 0]}))
            self.assertEqual("UV set" in baked.warnings, model == several, baked.warnings)
            for mesh in ("fbx", "glb"):
                played = baked.play(mesh_format=mesh)
                surface, lookup, _, _ = (uvs[played.live] for uvs in played.bake.mesh.uvs)
                self.assertTrue((lookup == [0.5, 0.75]).all())
                self.assertTrue(model.suffix == ".STL" or (surface[0] == [0.25, 0.75]).all())
                self.within(played.error(steady(0, [30, 0, 0], 0), range(2)), 0.05 * MM)


class TexelAndFrameAddressing(BakeTest):
    def test_the_first_frame_and_the_frame_range_are_as_asked(self) -> None:
        body = {**CUBE, "velocity": [1, 0, 0]}
        for frames, dialect in itertools.product((351, 2, 1), vat_decode.DIALECTS):
            played = self.bake(free_scene(frames, body, fps=25, start_frame=100)).play()
            self.assertEqual((played.bake.frames, len(played.bake.textures["pos"])), (frames, frames))
            for frame in (0, frames - 1):
                self.assertAlmostEqual(played.at(frame, dialect=dialect)[:, 0].min(), 3.5 + frame / 25, 4)

    def test_a_loop_closes_smoothly(self) -> None:
        spin = [0, 2 * np.pi, 0]
        scene = free_scene(24, {**CUBE, "angular_velocity": spin}, fps=24)
        played = self.bake(scene, loop=True).play()
        self.assertEqual(played.bake.frames, 24)
        self.within(played.error(steady(0, 0, spin, 24), [23.5]), 0.05 * MM)

        once = self.bake({**scene, "gravity": [0, -9.81, 0]}, target="unity", smooth_trajectories=True).play()
        self.assertEqual(once.bake.textures["rot"][-1, 0, 3], 0)
        self.assertFalse(once.bake.textures["col"][-1, 0, :3].any())


class PrecisionImportAndBounds(BakeTest):
    def test_a_prop_at_rest_shows_no_cracks(self) -> None:
        model = {"mesh": str(MODELS / "spot_triangulated.obj")}
        scene = free_scene(10, {"shape": model, "position": [5.3, 2.1, -4.7], "fracture": {"pieces": 50}})
        reference = self.bake(scene).play(mesh_format="glb")
        for target, format in (("unreal", "exr16"), ("unity", "png8")):
            baked = self.bake(scene, target=target, format=format)
            played = baked.play(mesh_format="glb", half=format == "exr16", half_uvs=target == "unreal")
            crack = widest_crack(played, reference)
            self.assertAlmostEqual(baked.verify()["max_crack"], crack, delta=0.1 * crack + 2e-6)
            self.assertTrue(all((played.at(frame) == played.at(0)).all() for frame in range(10)))
            self.within(crack, 0.01 * MM if format == "exr16" else 10 * MM, f"crack, {target}, {format}")
        broken = self.bake({**scene, "budget": {"crack": crack / 2}}, 1, target="unity", format="png8")
        self.assertIn("budget.crack", broken.warnings)

    def test_precision_far_from_the_origin_is_kept_or_reported(self) -> None:
        baked = self.bake(free_scene(3, {**CUBE, "position": [100.03, 0, 0]}), format="exr16")
        played = baked.play(half=True)
        self.assertAlmostEqual(played.at(2)[:, 0].min(), 99.53, 4)
        self.within(baked.verify()["max_error"], 0.05 * MM)

        moving = self.bake(free_scene(2, {**CUBE, "velocity": [100.03, 0, 0]}, fps=1), format="exr16")
        self.assertAlmostEqual(moving.verify("--tolerance", "0.01", code=1)["max_error"], 30 * MM, 4)

    def test_a_falling_piece_that_costs_precision_is_named(self) -> None:
        held = {**CUBE, "grid": {"count": [5, 1, 1], "spacing": [2, 0, 0]}, "release": 100}
        scene = free_scene(51, held, {**CUBE, "name": "stray"}, fps=5, gravity=[0, -9.81, 0])
        for format in ("exr16", "png8"):
            self.assertIn("stray", self.bake(scene, target="unity", format=format).warnings)
        played = self.bake({**scene, "kill": {"height": -3}}, target="unity", format="png8").play(half=True)
        self.within(np.linalg.norm(played.at(50) - played.rest, axis=1)[played.piece < 5].max(), 30 * MM)

    def test_textures_survive_an_engines_import(self) -> None:
        body = {**CUBE, "grid": {"count": [37, 1, 1], "spacing": [0.1, 0, 0]}, "angular_velocity": [1, 2, 3]}
        settings = {
            "unity": (
                "tex/*.meta",
                "sRGBTexture: 0|enableMipMap: 0|textureCompression: 0|nPOTScale: 0|filterMode: 0",
            ),
            "godot": ("tex/*.import", "mipmaps/generate=false|process/size_limit=0|detect_3d/compress_to=0"),
            "unreal": ("unreal/*.py", "srgb|TMGS_NO_MIPMAPS|TC_HDR|TF_NEAREST"),
        }
        for target, (pattern, wanted) in settings.items():
            plain = self.bake(free_scene(50, body), target=target)
            texts = [file.read_text() for file in plain.folder.glob(pattern)]
            self.assertTrue(texts)
            for text, setting in itertools.product(texts, wanted.split("|")):
                self.assertIn(setting, text)
            exact, padded = (
                plain.play(),
                self.bake(free_scene(50, body), target=target, power_of_two=True).play(),
            )
            self.assertEqual(exact.bake.textures["pos"].shape, (50, 37, 4))
            self.assertEqual(padded.bake.textures["pos"].shape, (64, 64, 4))
            self.assertTrue(all((padded.at(f) == exact.at(f)).all() for f in np.arange(0, 49.1, 0.5)))

    def test_eight_bit_textures_play_within_their_step(self) -> None:
        velocity = np.array([10, 3, -6])
        scene = free_scene(61, {**CUBE, "velocity": velocity.tolist()}, fps=60)
        for target, (format, steps) in itertools.product(TARGETS[1:4], (("png8", 510), ("png8x2", 51000))):
            baked = self.bake(scene, target=target, format=format)
            bake = baked.play().bake
            unit = 100 if target == "unreal" else 1
            pivot = vat_decode.decode_pivots(bake.mesh.uvs[2], bake.mesh.uvs[3], target == "unreal")[0]
            path = np.array([bake.poses(f).position[0] / unit - velocity * f / 60 for f in range(61)])
            allowed = (bake.bounds[1] - bake.bounds[0]) / unit / steps + 5e-6
            self.assertTrue((abs(path - pivot) <= allowed).all(), f"{target} {format}")
            header = (baked.folder / "tex/scene_pos.png").read_bytes().split(b"IDAT")[0]
            self.assertIsNone(re.search(b"sRGB|iCCP|gAMA", header))

    def test_normals_turn_with_their_pieces(self) -> None:
        spin = np.array([1, 2, 3]) / np.sqrt(14) * 4 * np.pi
        for target in TARGETS[:3]:
            baked = self.bake(free_scene(31, {**CUBE, "angular_velocity": list(spin)}), target=target)
            played = baked.play(mesh_format="glb", half=True)
            normals = glb_attribute(baked.folder / "geo/scene_mesh.glb", "NORMAL")
            faces = played.bake.mesh.triangles[:12]
            a, b, c = (played.bake.mesh.positions[faces[:, k]] / played.unit for k in range(3))
            self.assertEqual(len(set(np.floor(4 * played.bake.textures["pos"][:, 0, 3]))), 2)
            for frame in np.arange(0, 30.1, 0.5):
                wanted = rotate(turn(spin, 4 * np.pi * frame / 30), np.cross(b - a, c - a))
                decoded = rotate(played.bake.poses(frame).quaternion[0], normals[faces])
                self.assertGreater((decoded * wanted[:, None]).sum(2).min(), np.cos(np.radians(1)))

    def test_tangents_are_finite_and_perpendicular_on_cut_faces(self) -> None:
        baked = self.bake(free_scene(2, {**CUBE, "fracture": {"pieces": 8}}))
        file = baked.folder / "geo/scene_mesh.glb"
        for primitive in range(2):
            normals, tangents = (
                glb_attribute(file, name, primitive)[:, :3] for name in ("NORMAL", "TANGENT")
            )
            self.assertLess(abs(np.linalg.norm(tangents, axis=1) - 1).max(), 1e-4)
            self.assertLess(abs((normals * tangents).sum(1)).max(), 1e-4)


class WrongResultAndNoError(BakeTest):
    def test_fast_spin_plays_or_is_warned_of(self) -> None:
        ball = {"shape": {"sphere": 0.5}, "name": "ball"}
        played = self.bake(free_scene(4, {**ball, "angular_velocity": [0, 200, 0]})).play()
        q = played.bake.poses(0.5).quaternion[0]
        self.assertAlmostEqual(np.degrees(2 * np.arctan2(q[1], q[3])) % 360, 190.99, 1)

        for turns, format in itertools.product((1, 0.985, 2.015), ("exr32", "exr16", "png8")):
            spin = [0, turns * 2 * np.pi * 30, 0]
            baked = self.bake(
                free_scene(4, {**ball, "angular_velocity": spin}), target="unity", format=format
            )
            self.assertRegex(baked.warnings, r'piece 0 "ball".* frame 0 .* \d+ fps')
            played, limit = baked.play(half=True), 15 * MM if format == "png8" else 0.5 * MM
            self.within(played.error(steady(0, 0, spin), range(4)), limit)
            short_way = [0, (turns - round(turns)) * 2 * np.pi * 30, 0]
            self.within(played.error(steady(0, 0, short_way), np.arange(0, 3, 0.25)), limit)

    def test_a_bake_in_which_nothing_moves_is_warned_of(self) -> None:
        for target in TARGETS:
            played = self.bake({"frames": 31, "bodies": [CUBE]}, target=target).play(half=True)
            self.assertAlmostEqual((played.at(0) - played.at(30))[0, 1], 4.905, delta=0.005 * 4.905)

    def test_imported_animation_keeps_its_curves(self) -> None:
        def animated(model: str, **keys: int) -> Baked:
            return self.bake(
                {"bodies": [{"shape": {"mesh": str(MODELS / model)}, "animation": True}], **keys}
            )

        baked = animated("InterpolationTest.glb", fps=8)
        names, played = json.loads((baked.folder / "scene.vat.json").read_text())["piece_names"], baked.play()
        for name, scale in (("Cube", 1), ("Cube.001", 0.88889), ("Cube.002", 0.93690)):
            own = played.piece == names.index(name)
            self.assertAlmostEqual(np.ptp(played.at(1)[own, 0]) / np.ptp(played.rest[own, 0]), scale, 4)

        lines = (MODELS / "maya_split_pivot_6.obj").read_text().splitlines()
        wanted = np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float) / 100
        found = animated("maya_split_pivot_7700_binary.fbx", fps=24, frames=7).play().at(6)
        gaps = np.linalg.norm(found[:, None] - wanted, axis=2)
        self.within(max(gaps.min(0).max(), gaps.min(1).max()), 0.001 * MM)


if __name__ == "__main__":
    main()
