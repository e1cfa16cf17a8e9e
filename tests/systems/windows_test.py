"""What only Windows asks of a command line."""
import os
import stat
import time
import unittest
from pathlib import Path

import harness
from harness import TETRAHEDRON, Workspace, tumbling


class Wildcards(Workspace):
    def setUp(self):
        super().setUp()
        for name in (
            "one/b1.json",
            "one/B2.JSON",
            "one/b10.json",
            "one/.b3.json",
            "two/b4.json",
            "two/c.json",
        ):
            self.write(name, tumbling())

    def baked(self, *inputs):
        return sorted(bake["name"] for bake in self.result("bake", *inputs)["bakes"])

    def test_they_match_files_in_either_case_but_not_hidden_ones(self):
        self.assertEqual(self.baked("one\\*.json"), ["B2", "b1", "b10"])
        self.assertEqual(self.baked("one/b?.json", "two\\c*"), ["B2", "b1", "c"])
        self.expect(0, "verify", "out\\*.vat.json")

    def test_they_match_folders_in_a_whole_path(self):
        self.assertEqual(self.baked(harness.program.whole_path(self.here / "???/b4.json")), ["b4"])

    def test_no_match_and_too_many_are_refused_by_name(self):
        self.assertIn("one/z*.json", self.expect(2, "bake", "one\\z*.json")[1])
        self.assertIn('"two\\*.json" matches 2 files', self.expect(2, "check", "two\\*.json")[1])

    def test_values_of_flags_are_left_alone(self):
        self.assertIn('"*"', self.expect(2, "check", "two/c.json", "--variant", "*")[1])


class Drives(Workspace):
    @unittest.skipUnless(harness.program.under_wine, "only Wine is sure to have a second drive")
    def test_a_bake_on_another_drive_verifies_and_is_up_to_date(self):
        self.write("rock.obj", TETRAHEDRON)
        self.write("a.json", {"frames": 5, "bodies": [{"shape": {"mesh": "rock.obj"}}]})
        self.assertEqual(self.result("bake", "a.json", "-o", "C:\\my bakes")["baked"], 1)
        self.assertTrue((Path(os.environ["WINEPREFIX"]) / "drive_c/my bakes/a.vat.json").is_file())
        self.expect(0, "verify", "c:/my bakes")
        self.assertEqual(self.result("bake", "a.json", "-o", "C:\\my bakes")["skipped"], 1)

    def test_backslashes_in_a_scene_and_any_case_find_a_model(self):
        self.write("Models/Rock.obj", TETRAHEDRON)
        self.write("a.json", {"bodies": [{"shape": {"mesh": "models\\ROCK.OBJ"}}]})
        self.assertAlmostEqual(self.result("check", "A.JSON")["pieces"][0]["volume"], 1)

    def test_an_input_is_not_overwritten_under_another_spelling(self):
        self.write("a.txt", tumbling())
        self.assertIn("is an input", self.expect(2, "simulate", "a.txt", "-o", ".\\A.TXT")[1])


class HeldFiles(Workspace):
    def setUp(self):
        super().setUp()
        self.write("a.json", tumbling())
        self.expect(0, "bake", "a.json")
        self.before = self.tree("out")
        self.write("a.json", tumbling(4))

    def hold(self, file):
        """Keeps a file open, as an engine does, in a silent command that waits for its input to end."""
        self.write("hold.bat", f'@"%~1" check - -q 2>>{file}\r\n')
        holder = self.launch(["cmd", "/c", "hold.bat", harness.program.whole_path(harness.program.file)])
        holder.stdin.write((self.here / "a.json").read_bytes() + b" " * 2**20)
        holder.stdin.flush()
        return holder

    def test_one_that_stays_open_is_named_and_the_earlier_bake_is_whole(self):
        holder = self.hold("out\\tex\\a_rot.exr")
        self.assertIn("out/tex/a_rot.exr: another program has it open", self.expect(3, "bake", "a.json")[1])
        holder.communicate()
        self.assertEqual(self.tree("out"), self.before)

    def test_one_that_is_soon_closed_is_waited_for(self):
        holder = self.hold("out\\tex\\a_rot.exr")
        bake = self.start("bake", "a.json")
        self.wait_until((self.here / "out/.a.staging/a.vat.json").exists, bake)
        time.sleep(0.3)
        holder.communicate()
        self.assertEqual(bake.wait(harness.PATIENCE), 0)
        self.expect(0, "verify", "out")

    def test_a_read_only_one_is_named_and_the_earlier_bake_is_whole(self):
        (self.here / "out/tex/a_rot.exr").chmod(stat.S_IREAD)
        self.assertIn("out/tex/a_rot.exr: it is read-only", self.expect(3, "bake", "a.json")[1])
        self.assertEqual(self.tree("out"), self.before)
