"""What a command line must do on every system."""
import json
import shutil

import harness
from harness import PROJECT, TETRAHEDRON, Workspace, endless, tumbling


class Paths(Workspace):
    def test_spaces_and_japanese_reach_every_command(self):
        self.write("私の scenes/岩 one.obj", "mtllib 石 材.mtl\nusemtl 石\n" + TETRAHEDRON)
        self.write("私の scenes/石 材.mtl", "newmtl 石\nKd 1 0 0\nmap_Kd 模様.png\n")
        image = PROJECT / "tests/checks/fixtures/release1/bakes/tex/heap_col.png"
        shutil.copy(image, self.here / "私の scenes/模様.png")
        self.write("私の scenes/崖 崩れ.json", {"frames": 5, "bodies": [{"shape": {"mesh": "岩 one.obj"}}]})

        (bake,) = self.result("bake", "私の scenes", "-o", "出力 a", "--depfile", "依存.d")["bakes"]
        self.assertEqual((bake["manifest"], bake["warnings"]), ("出力 a/崖 崩れ.vat.json", []))
        self.assertTrue(all((self.here / file).is_file() for file in bake["files"]))
        copies = [file for file in (self.here / "出力 a").rglob("*.png")]
        self.assertEqual([file.read_bytes() for file in copies], [image.read_bytes()])
        self.assertIn("岩\\ one.obj", (self.here / "依存.d").read_text("utf-8"))
        self.assertEqual(self.result("bake", "私の scenes", "-o", "出力 a")["skipped"], 1)
        self.expect(0, "verify", "出力 a")
        self.expect(0, "diff", "出力 a", "出力 a/崖 崩れ.vat.json")
        self.assertIn("崖 崩れ", self.expect(0, "inspect", "出力 a/tex/崖 崩れ_pos.exr")[0].decode())
        self.expect(0, "preview", "出力 a", "-o", "見る.html")
        self.assertIn("崖 崩れ", (self.here / "見る.html").read_text("utf-8"))
        self.assertIn("無い.json", self.expect(2, "check", "無い.json")[1])

    def test_whole_paths_give_the_bytes_of_relative_ones(self):
        scene = self.write("scenes/a.json", tumbling())
        self.expect(0, "bake", "scenes/a.json", "-o", "near")
        whole = harness.program.whole_path
        self.expect(0, "bake", whole(scene), "-o", whole(self.here / "far"))
        self.assertEqual(self.tree("far"), self.tree("near"))

    def test_a_bake_verifies_against_a_scene_named_from_above(self):
        self.write("work/a.json", tumbling())
        self.expect(0, "bake", "work/../work/a.json", "-o", "new/deeper/")
        manifest = (self.here / "new/deeper/a.vat.json").read_text()
        self.assertIn('"../../work/a.json"', manifest)
        self.expect(0, "verify", "new/deeper/")


class Streams(Workspace):
    def test_standard_output_has_the_bytes_of_the_file(self):
        self.write("a.json", tumbling())
        self.expect(0, "bake", "a.json")
        for command in (["simulate", "a.json"], ["preview", "out"], ["schema"]):
            self.expect(0, *command, "-o", "file")
            self.assertEqual(self.expect(0, *command, "-o", "-")[0], (self.here / "file").read_bytes())
            (self.here / "file").unlink()

    def test_standard_input_is_read_as_bytes(self):
        # In UTF-16 this name holds the byte that ends a Windows text stream.
        scene = json.dumps(tumbling(name="会"), ensure_ascii=False, indent=1).encode("utf-16")
        self.assertIn(b"\x1a", scene)
        self.assertEqual(json.loads(self.expect(0, "check", "-", "--json", given=scene)[0])["name"], "会")

    def test_the_null_device_takes_a_file(self):
        self.write("a.json", tumbling())
        self.expect(0, "simulate", "a.json", "-o", "NUL" if harness.program.for_windows else "/dev/null")
        self.assertEqual(list(self.tree()), ["a.json"])


class DroppedFiles(Workspace):
    def drop(self, code, *files):
        return self.expect(code, *map(harness.program.whole_path, files))

    def test_a_still_model_is_stood_on_the_ground_and_broken(self):
        sunken = TETRAHEDRON.replace("v 0 0 0", "v 0 -4 0")
        self.drop(0, self.write("my props/岩.obj", sunken))
        self.assertIn("<canvas", (self.here / "my props/out/岩_break.html").read_text("utf-8"))
        self.expect(0, "verify", "my props/out")
        pieces = self.result("check", "my props/岩_break.json")["pieces"]
        self.assertGreater(len(pieces), 30)
        self.assertTrue(0 < min(piece["center_of_mass"][1] for piece in pieces) < 1)

    def test_a_second_drop_keeps_the_edited_scene(self):
        model = self.write("rock.obj", TETRAHEDRON)
        self.write("rock_break.json", tumbling(5))
        self.drop(0, model)
        self.assertEqual(self.result("inspect", "out")["pieces"], 5)

    def test_scenes_and_animated_models_bake_as_they_are(self):
        model = shutil.copy(PROJECT / "fuzz/seeds/model/boxes.glb", self.here)
        self.drop(0, self.write("a.json", tumbling()), model)
        self.assertEqual(sorted(page.name for page in self.here.glob("out/*.html")), ["a.html", "boxes.html"])

    def test_a_damaged_model_is_refused_and_nothing_is_written(self):
        self.assertIn("rock.obj", self.drop(2, self.write("rock.obj", "v 0 0 0\nf 1 2 3\n"))[1])
        self.assertEqual(list(self.tree()), ["rock.obj"])


class Locks(Workspace):
    def test_racing_bakes_leave_one_of_them_whole(self):
        self.write("a.json", tumbling(300))
        for process in [self.start("bake", "a.json", "--set", f"seed={seed}") for seed in range(4)]:
            _, err = process.communicate(timeout=harness.PATIENCE)
            self.assertEqual(process.returncode, 0, err)
        self.expect(0, "verify", "out")
        self.assertEqual([name for name in self.tree("out") if name.startswith(".")], [])

    def test_a_bake_waits_for_another_and_tidies_up_if_that_is_killed(self):
        self.write("slow/a.json", endless())
        self.write("a.json", tumbling())
        self.expect(0, "bake", "a.json", "-o", "alone")
        first = self.start("bake", "slow/a.json")
        self.wait_until((self.here / "out/.a.staging").exists, first)
        second = self.start("bake", "a.json")
        self.expect(0, "bake", "a.json", "-o", "meanwhile")
        self.assertIsNone(second.poll())
        first.kill()
        self.assertEqual(second.wait(harness.PATIENCE), 0)
        self.assertEqual(self.tree("out"), self.tree("alone"))


class Watching(Workspace):
    def test_each_save_is_baked_until_ctrl_c(self):
        self.write("場面.json", tumbling(3))
        process = self.start("bake", "場面.json", "--watch")
        for count in (3, 14):
            while b"Watching" not in (line := process.stdout.readline()):
                self.assertTrue(line, "it ended early")
            self.assertEqual(self.result("inspect", "out")["pieces"], count)
            self.write("場面.json", tumbling(14))
        self.interrupt(process)
