"""A Godot project that is baked into, imported, played and baked into again.

Run as: project_test.py RIGIDVAT GODOT [unittest arguments]. With $PICTURES set, the pictures go to that
folder.
"""
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
RIGIDVAT, GODOT = Path(sys.argv[1]).resolve(), sys.argv[2]
AWKWARD = "a #b 'c' é$(x)"
BAKES = {
    **{form: ("boxes", f"output.format={form}") for form in ("exr32", "exr16", "png8", "png8x2")},
    AWKWARD: ("boxes", "output.color_texture=false"),
    "clips": ("boxes", "output.merge_variants=true", 'variants={"up":{},"down":{"gravity":[0,-15,0]}}'),
    "cubes": ("cubes",),
    "pane": ("pane",),
    "whole": ("pane", "bodies.0.fracture=null"),
    "cracked": ("pane", "bodies.0.fracture.hide_cracks=false"),
}


class Project(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.project = cls.home / "game"
        cls.out = cls.project / "effects/vat"
        cls.project.mkdir()
        # With two cores, both of Godot's workers can end up waiting for a shader that neither compiles.
        settings = "config_version=5\n[threading]\nworker_pool/max_threads=32\n"
        (cls.project / "project.godot").write_text(settings)
        shutil.copy(HERE / "pictures.gd", cls.project)
        shutil.copytree(HERE.parents[2] / "players/godot", cls.project / "copied")
        for name in BAKES:
            cls.bake(name)
        cls.godot("--headless", "--import")

    @classmethod
    def bake(cls, name, *more):
        scene, *settings = BAKES[name]
        settings += [f"name={json.dumps(name)}", "output.target=godot", *more]
        command = [RIGIDVAT, "bake", HERE.parent / f"fixtures/{scene}.json", "-o", cls.out]
        command += [word for setting in settings for word in ("--set", setting)]
        subprocess.run(command, check=True, capture_output=True)

    @classmethod
    def godot(cls, *arguments):
        kept = {
            key: os.environ[key] for key in ("PATH", "DISPLAY", "XAUTHORITY", "PICTURES") if key in os.environ
        }
        done = subprocess.run(
            [GODOT, "--path", cls.project, "--audio-driver", "Dummy", *arguments],
            env={**kept, "HOME": str(cls.home), "XDG_RUNTIME_DIR": str(cls.home), "LANG": "C.UTF-8"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )
        # Godot carries on after an error in a script, a shader or a resource.
        ended = done.returncode == (-signal.SIGKILL if "--editor" in arguments else 0)  # See leave_editor.
        if not ended or re.search("SCRIPT ERROR|SHADER ERROR|ERROR.*res://|FAILED", done.stdout):
            raise AssertionError(f"exit code {done.returncode}\n{done.stdout}")
        return done.stdout

    def pictures(self, renderer, *arguments):
        printed = self.godot(
            "--rendering-method", renderer, "--resolution", "64x64", "--script", "pictures.gd", *arguments
        )
        print(*re.findall("^checked.*", printed, re.MULTILINE), sep="\n")
        self.assertIn(f"finished in {renderer}", printed)

    def verify(self, name):
        return subprocess.run(
            [RIGIDVAT, "verify", self.out / f"{name}.vat.json"], capture_output=True, text=True
        )

    def test_forward_plus(self):
        self.pictures("forward_plus")

    def test_mobile(self):
        self.pictures("mobile")

    def test_compatibility(self):
        self.pictures("gl_compatibility")

    def test_the_editor_plays_the_scene(self):
        self.pictures("gl_compatibility", "--editor")

    def test_the_editors_rewrites_are_no_damage(self):
        self.assertIn("uid://", (self.out / "tex/cubes_pos.exr.import").read_text())
        for name in BAKES:
            self.assertEqual(self.verify(name).returncode, 0, name)
        before = (self.out / "cubes.vat.json").stat().st_mtime_ns
        self.bake("cubes")
        self.assertEqual((self.out / "cubes.vat.json").stat().st_mtime_ns, before)

    def test_a_rebake_keeps_ids_and_the_users_settings(self):
        def identities():
            files = [*self.out.rglob("*.import"), *self.out.rglob("*.uid")]
            return {file: re.findall(r"uid://\w+", file.read_text()) for file in files}

        settings = self.out / "geo/exr32_mesh.glb.import"
        theirs = settings.read_text().replace("animation/fps=30", "animation/fps=24")
        self.assertIn("animation/fps=24", theirs)
        settings.write_text(
            theirs.replace("force_disable_compression=true", "force_disable_compression=false")
        )
        failed = self.verify("exr32")
        self.assertEqual(failed.returncode, 1)
        self.assertIn("meshes/force_disable_compression", failed.stdout + failed.stderr)

        before = identities()
        self.bake("exr32", "bodies.1.shape.box=[0.3,1,0.6]", "bodies.1.velocity=[0,1,0]")
        self.assertEqual(settings.read_text(), theirs)
        self.godot("--headless", "--import")
        self.assertEqual(identities(), before)
        self.assertEqual(self.verify("exr32").returncode, 0)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]], verbosity=2)
