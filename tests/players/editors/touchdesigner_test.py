"""A bake's set-up script, in a mock of TouchDesigner."""
import re
import sys
import unittest
from pathlib import Path

from mock_td import TouchDesigner
from sample import ALIKE, NAME, TESTS, Case

IMPORTED = ["glass", "lattice", "tiles_____1", "metal"]


def blocks(mat, kind, *keys):
    """By uniform, the values of some of its parameters."""

    def value(index, key):
        return getattr(mat.par, f"{kind}{index}{key}").eval()

    count = getattr(mat.seq, kind).numBlocks
    return {value(index, "name"): [value(index, key) for key in keys] for index in range(count)}


def vectors(mat):
    values = blocks(mat, "vec", "valuex", "valuey", "valuez", "valuew")
    return {name: [number for number in numbers if number is not None] for name, numbers in values.items()}


class SetUp(Case):
    target = "touchdesigner"

    def run_script(self, td, name=NAME):
        """As from the DAT that dragging the file in makes. Gives the COMP, and the MAT of each part."""
        script = self.folder / f"touchdesigner/{name}_setup.py"
        dat = td.op("script") or td.root.create("textDAT", "script")
        dat.par.file.val = str(script)
        sys.modules["td"] = td
        exec(script.read_text(encoding="utf-8"), {"me": dat})
        comp = td.root.children[-1]
        return comp, [part.par.material.eval() for part in comp.findChildren(type="geometryCOMP")]

    def test_each_part_wears_its_material_in_both_builds(self):
        self.bake()
        for build, alpha in ((2023, "multalpha"), (2025, "premultrgbbyalpha")):
            comp, (glass, lattice, tiles, metal) = self.run_script(TouchDesigner(build, IMPORTED))
            self.assertEqual((vectors(glass)["uTransmission"], glass.par.blending.val), ([1], True))
            self.assertEqual((vectors(lattice)["uCutoff"], lattice.par.cullface.val), ([0.5], "neither"))
            self.assertEqual(vectors(tiles)["uBase"], [1, 0.5, 1, 1])
            self.assertEqual(vectors(tiles)["uMapU"] + vectors(tiles)["uMapV"], [2, 0, 0.25, 0, 1, -0.125])
            tops = {name: top for name, (top,) in blocks(metal, "sampler", "top").items()}
            for name, stem in (("sPos", NAME + "_pos"), ("sNormal", "bumps"), ("sMetallic", "packed")):
                self.assertEqual(Path(tops[name].par.file.val).stem, stem)
                self.assertEqual(getattr(tops[name].par, alpha).val, "off")
            self.assertEqual(tops["sBase"].kind, "constantTOP")
            self.assertEqual(comp.op("out1").inputs, [comp.op("render")])

    def test_parts_with_no_material_go_by_order(self):
        self.bake()
        _, mats = self.run_script(TouchDesigner(2025, [None] * 4))
        self.assertEqual([vectors(mat)["uTransmission"] for mat in mats], [[0], [0], [0], [1]])

    def test_the_shaders_compile_and_every_uniform_is_bound(self):
        self.bake()
        comp, (mat, *_) = self.run_script(TouchDesigner(2025, IMPORTED))
        declared = set()
        for dat, stage, define in ((mat.par.vdat, "vert", "VERTEX"), (mat.par.pdat, "frag", "PIXEL")):
            text = dat.eval().text.replace('#include "vat_core"', comp.op("vat_core").text)
            host = (TESTS / "hosts/touchdesigner.glsl").read_text()
            self.assert_compiles(f"#version 330\n#define TD_{define}_SHADER\n{host}{text}", stage)
            for names in re.findall(r"^uniform \w+ ([^;]+);", text, re.MULTILINE):
                declared.update(names.split(", "))
        # The target refuses the bakes that need those two.
        self.assertEqual(set(vectors(mat)) | set(blocks(mat, "sampler")), declared - {"sPos2", "uSmoothFps"})

    def test_the_controls_choose_the_moment_and_the_clip(self):
        self.bake("output.clips.late=[4,9]", "output.loop=true", scene="boxes")
        td = TouchDesigner(2023, [None])
        comp, (mat,) = self.run_script(td)
        td.time.seconds = 0.1
        self.assertEqual([vectors(mat)[key] for key in ("uFrame", "uClip", "uLoop")], [[3], [0, 11], [1]])
        comp.par.Clip.menuIndex = comp.par.Clip.menuLabels.index("late")
        self.assertEqual([vectors(mat)[key] for key in ("uClip", "uLoop")], [[4, 9], [0]])

    def test_a_second_run_follows_a_rebake_and_keeps_the_users_work(self):
        self.bake()
        td = TouchDesigner(2025, IMPORTED)
        comp, _ = self.run_script(td)
        comp.op("camera").par.tx.val = comp.par.Seconds.val = 7
        comp.create("constantTOP", "mine")
        names = sorted(child.name for child in comp.children)
        self.bake("frames=20")
        comp, (mat, *_) = self.run_script(td)
        self.assertEqual(td.root.children, [td.op("script"), comp])
        self.assertEqual(sorted(child.name for child in comp.children), names)
        self.assertEqual([comp.op("camera").par.tx.val, *vectors(mat)["uFrame"]], [7, 210])
        self.assertEqual(vectors(mat)["uFrameCount"], [20])

    def test_bakes_with_like_names_have_a_network_each(self):
        td = TouchDesigner(2025, IMPORTED)
        networks = []
        for name in ALIKE:
            self.bake(name=name)
            networks.append(self.run_script(td, name)[0].name)
        self.assertEqual(len(set(networks)), len(ALIKE))
        self.assertEqual(networks[0], "vat_wall_a")


unittest.main()
