"""What the tests in this folder share. Each runs as: SCRIPT RIGIDVAT [unittest arguments]"""
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
RIGIDVAT = sys.argv.pop(1)
NAME = "a #b 'c' é$(x)"
ALIKE = ["wall_a", "wall-a", "wall a"]
SLOTS = ["tiles: é #1", "metal", "lattice", "glass"]


class Case(unittest.TestCase):
    target = ""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def bake(self, *settings, scene="cubes", name=NAME):
        command = [RIGIDVAT, "bake", TESTS / f"fixtures/{scene}.json", "-o", self.folder]
        for setting in (f"name={json.dumps(name)}", f"output.target={self.target}", *settings):
            command += ["--set", setting]
        subprocess.run(command, check=True, capture_output=True)
        self.data = json.loads((self.folder / f"data/{name}_data.json").read_text(encoding="utf-8"))[0]

    def assert_compiles(self, source, stage, *flags):
        file = self.folder / f"shader.{stage}"
        file.write_text(source, encoding="utf-8")
        done = subprocess.run(
            ["glslangValidator", *flags, file], capture_output=True, text=True, cwd=self.folder
        )
        self.assertEqual(done.returncode, 0, done.stdout)
