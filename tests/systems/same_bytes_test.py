"""The same scene gives the same bytes on every system, instruction set and thread count."""
import re
import shutil

from harness import PROJECT, Workspace

PATIENCE = 3000  # s; an emulated processor is slow.

expected = {}

# Between them, these reach each library that shapes a file: hulls, lower detail, deflate and PNG.
OUTPUTS = {
    "name": "each",
    "frames": 20,
    "ground": {"height": 0},
    "forces": [{"turbulence": {"acceleration": 3}}],
    "bodies": [
        {
            "shape": {"mesh": "../examples/models/column.obj"},
            "position": [0, 0.1, 0],
            "rotation_degrees": [20, 0, 5],
            "velocity": [0, -6, 0],
            "fracture": {"pieces": 24},
            "bonds": {"strength": 1e5},
        },
        {"shape": {"mesh": "../models/painted_flag.fbx"}, "position": [9, 9, 0]},
    ],
    "output": {"lods": [0.4], "events": True, "rubble": True, "animated_mesh": True, "compression": "zip"},
}
VARIANTS = {
    f"{target}_{kind}": {"output.target": target, "output.format": kind}
    for target, kind in [
        ("touchdesigner", "exr16"),
        ("unity", "png8x2"),
        ("unreal", "exr16"),
        ("godot", "png8"),
        ("threejs", "exr32"),
    ]
}


class Bakes(Workspace):
    def setUp(self):
        super().setUp()
        shutil.copytree(PROJECT / "examples", self.here / "examples", ignore=shutil.ignore_patterns("out"))
        shutil.copytree(PROJECT / "fuzz/seeds/model", self.here / "models")
        self.write("scenes/one.json", OUTPUTS)
        self.write("scenes/all.json", {**OUTPUTS, "variants": [VARIANTS]})

    def digests(self, inputs, *flags):
        shutil.rmtree(self.here / "out", ignore_errors=True)
        self.expect(0, "bake", *inputs, *flags, patience=PATIENCE)
        return self.tree("out")

    def examples(self):
        scenes = sorted(f"examples/{file.name}" for file in self.here.glob("examples/*.json"))
        return self.digests([*scenes, "examples/pipeline/scenes"], "--threads", "3")

    def outputs(self):
        return self.digests(["scenes/all.json", "models/boxes.glb"], "--preview")

    def one(self, *flags):
        return self.digests(["scenes/one.json"], *flags)


def record():
    bakes = Bakes()
    bakes.setUp()
    try:
        return {"examples": bakes.examples(), "outputs": bakes.outputs(), "one": bakes.one()}
    finally:
        bakes.doCleanups()


class SameBytes(Bakes):
    def check(self, found, name):
        self.assertGreater(len(found), 5)
        differing = sorted({file for file, _ in found.items() ^ expected[name].items()})
        self.assertFalse(differing, "these files differ")

    def test_every_example(self):
        self.check(self.examples(), "examples")

    def test_every_target_and_format_with_its_preview(self):
        self.check(self.outputs(), "outputs")
        self.expect(0, "verify", "out", patience=PATIENCE)

    def test_every_instruction_set_with_one_thread_and_many(self):
        offered = re.search(r"can run: auto, (.*\w)", self.expect(2, "schema", "--simd", "none")[1])
        sets = offered[1].split(", ")
        self.assertGreater(len(sets), 1, "there are no vector kernels")
        for name in sets:
            for threads in ("1", "8"):
                with self.subTest(simd=name, threads=threads):
                    self.check(self.one("--simd", name, "--threads", threads), "one")
