"""A bake's assets, read as Unity reads them, and its shader, compiled against the mock in hosts/urp.hlsl.

Sources: Lit.shader in Unity-Technologies/Graphics and public projects' URP shaders for the passes and
keywords, and those projects' .fbx.meta files for the form of a material's remap.
"""
import re
import unittest

import yaml
from sample import ALIKE, NAME, SLOTS, TESTS, Case

PASSES = ["UniversalForwardOnly", "ShadowCaster", "DepthOnly", "DepthNormalsOnly"]
KEYWORDS = set(
    """_ _ALPHATEST_ON _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
    _ADDITIONAL_LIGHTS _ADDITIONAL_LIGHT_SHADOWS _FORWARD_PLUS _CLUSTER_LIGHT_LOOP _SCREEN_SPACE_OCCLUSION
    _SHADOWS_SOFT _CASTING_PUNCTUAL_LIGHT_SHADOW""".split()
)


def read(file):
    return yaml.safe_load(re.sub(r"(?m)^(%|---).*", "", file.read_text(encoding="utf-8")))


class Assets(Case):
    target = "unity"

    def setUp(self):
        super().setUp()
        self.bake()
        metas = list(self.folder.rglob("*.meta"))
        self.by_guid = {read(meta)["guid"]: meta.with_suffix("") for meta in metas}
        self.assertEqual(len(self.by_guid), len(metas))
        self.shader = (self.folder / f"unity/{NAME}_player.shader").read_text(encoding="utf-8")

    def material(self, slot):
        """Its saved properties, with a file for each texture."""
        remaps = read(self.folder / f"geo/{NAME}_mesh.fbx.meta")["ModelImporter"]["externalObjects"]
        (remap,) = [each for each in remaps if each["first"]["name"] == slot]
        self.assertEqual(remap["first"]["type"], "UnityEngine:Material")
        material = read(self.by_guid[remap["second"]["guid"]])["Material"]
        self.assertEqual(self.by_guid[material["m_Shader"]["guid"]].name, NAME + "_player.shader")
        saved = material["m_SavedProperties"]
        values = {
            key: value for entry in saved["m_Floats"] + saved["m_Colors"] for key, value in entry.items()
        }
        for entry in saved["m_TexEnvs"]:
            values.update({key: self.by_guid[value["m_Texture"]["guid"]] for key, value in entry.items()})
        self.assertLessEqual(set(values), set(re.findall(r'(\w+)\("', self.shader)))
        return {**values, "queue": material["m_CustomRenderQueue"], "keywords": material["m_ValidKeywords"]}

    def test_each_slot_is_mapped_to_its_material(self):
        tiles, metal, lattice, glass = map(self.material, SLOTS)
        self.assertAlmostEqual(tiles["_BaseColor"]["g"], 0.735357, 5)  # 0.5 in sRGB.
        self.assertEqual(tiles["_MapU"], {"r": 2, "g": 0, "b": 0.25, "a": 0})
        self.assertEqual(
            (lattice["keywords"], lattice["_Cutoff"], lattice["_Cull"]), (["_ALPHATEST_ON"], 0.5, 0)
        )
        self.assertEqual((glass["queue"], glass["_ZWrite"], glass["_Transmission"]), (3000, 0, 1))
        self.assertEqual(metal["_posTexture"].name, NAME + "_pos.exr")
        for key, name, srgb, kind in (
            ("_EmissionMap", "tiles.png", 1, 0),
            ("_BumpMap", "bumps.png", 0, 1),
            ("_RoughnessMap", "packed.png", 0, 0),
        ):
            importer = read(metal[key].with_name(name + ".meta"))["TextureImporter"]
            found = metal[key].name, importer["mipmaps"]["sRGBTexture"], importer["textureType"]
            self.assertEqual(found, (name, srgb, kind))

    def test_cut_faces_are_read_from_their_uv_set_and_clip_the_material(self):
        self.bake(scene="pane")
        self.by_guid = {read(meta)["guid"]: meta.with_suffix("") for meta in self.folder.rglob("*.meta")}
        inside = self.material("inside")
        self.assertEqual((inside["_insideUv"], inside["keywords"]), (4, ["_ALPHATEST_ON"]))

    def test_bakes_with_like_names_have_a_shader_name_each(self):
        titles = []
        for name in ALIKE:
            self.bake(name=name)
            shader = (self.folder / f"unity/{name}_player.shader").read_text(encoding="utf-8")
            titles.append(shader.split('Shader "')[1].split('"')[0])
        self.assertEqual(len(set(titles)), len(ALIKE))
        self.assertEqual(titles[0], "rigidvat/wall_a")

    def test_builds_keep_the_pivots_whole(self):
        model = read(self.folder / f"geo/{NAME}_mesh.fbx.meta")["ModelImporter"]
        self.assertEqual((model["animations"]["isReadable"], model["meshes"]["meshCompression"]), (1, 0))

    def test_every_pass_compiles_with_and_without_its_keywords(self):
        self.assertEqual(re.findall(r'"LightMode" = "(\w+)"', self.shader), PASSES)
        (code,) = re.findall(r"(?s)HLSLINCLUDE(.*?)ENDHLSL", self.shader)
        (constants,) = re.findall(r"(?s)CBUFFER_START(.*?)CBUFFER_END", code)
        self.assertLessEqual(set(re.findall(r"\b_\w+", constants)), set(re.findall(r'(\w+)\("', self.shader)))
        code = (TESTS / "hosts/urp.hlsl").read_text() + re.sub('#include "Packages/.*', "", code)
        for program in re.findall(r"(?s)HLSLPROGRAM(.*?)ENDHLSL", self.shader):
            keywords = set(re.findall(r" (_\w*)", program))
            self.assertLessEqual(keywords, KEYWORDS)
            for stage, entry in re.findall(r"#pragma (vert|frag)\w+ (\w+)", program):
                for defines in ([], [f"-D{keyword}" for keyword in keywords - {"_"}]):
                    self.assert_compiles(
                        code, stage, "-D", "-V", "-e", entry, "--auto-map-bindings", *defines
                    )


unittest.main()
