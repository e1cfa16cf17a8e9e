"""A bake's import script, in a mock of Unreal's editor."""
import re
import runpy
import sys
import unittest

import mock_unreal as unreal
from sample import ALIKE, NAME, SLOTS, Case

sys.modules["unreal"] = unreal
VERTEX_ONLY = ("PreSkinnedPosition", "PreSkinnedNormal")
# What Unreal has defined before a Custom node's function.
PRELUDE = (
    "float4 Texture2DSample(Texture2D map, SamplerState state, float2 uv) { return map.Sample(state, uv); }\n"
)


def assets(kind):
    return [asset for asset in unreal.editor.assets.values() if asset.kind == kind]


def worn(mesh):
    slots = [slot.values for slot in mesh.values["static_materials"]]
    return {slot["imported_material_slot_name"]: slot["material_interface"] for slot in slots}


def defaults(material):
    named = [node.values for node in material.nodes if "parameter_name" in node.values]
    return {values["parameter_name"]: values.get("default_value", values.get("texture")) for values in named}


def in_pixel_shader(node):
    """The kinds of node that are worked out for each pixel, to give this one."""
    above = [] if node.kind == "VertexInterpolator" else [source for source, _ in node.links.values()]
    return {node.kind}.union(*map(in_pixel_shader, above))


def as_shader(node):
    """The function that Unreal makes of a Custom node, with each input a global of its source's type."""
    lines = [PRELUDE]
    for name, pin in node.links.items():
        lines.append(f"{unreal.type_of(*pin)} {name};")
        lines += [f"SamplerState {name}Sampler;"] * (unreal.type_of(*pin) == "Texture2D")
    for output in (each.values["output_name"] for each in node.values["additional_outputs"]):
        lines.append(f"static {unreal.type_of(node, output)} {output};")
    # glslang crashes on member functions of a local struct, so here they are lifted out of it.
    parts = re.fullmatch(r"(?s)(.*)struct VatPlayer \{(.*)\};\nVatPlayer player;(.*)", node.values["code"])
    body = parts[3].replace("player.", "")
    return "\n".join([parts[1], parts[2], *lines, "float3 main() : SV_Target {", body, "}"])


class Import(Case):
    target = "unreal"

    def setUp(self):
        super().setUp()
        unreal.editor.assets.clear()
        unreal.editor.slots = SLOTS[::-1]

    def run_script(self, name=NAME):
        runpy.run_path(str(self.folder / f"unreal/{name}_import.py"))
        self.assertTrue(all(asset.saved for asset in unreal.editor.assets.values()))
        self.assertEqual(unreal.editor.console, {unreal.INTERCHANGE: 1})
        return assets("StaticMesh")[0]

    def test_textures_and_meshes_are_imported_unaltered(self):
        for form, count, compression in (("exr16", 3, "TC_HDR"), ("png8x2", 4, "TC_VECTOR_DISPLACEMENTMAP")):
            self.bake(f"output.format={form}", "output.lods=[0.9]")
            self.run_script()
            textures = [each.values for each in assets("Texture2D") if each.file.parent.name == "tex"]
            found = [
                (each["srgb"], each["filter"].name, each["compression_settings"].name) for each in textures
            ]
            self.assertEqual(found, [(False, "TF_NEAREST", compression)] * count)
        self.assertEqual(len(assets("StaticMesh")), 2)
        for mesh in assets("StaticMesh"):
            self.assertIs(mesh.options.values["static_mesh_import_data"].values["build_nanite"], False)
            self.assertIs(mesh.build.values["use_full_precision_u_vs"], True)
            self.assertIs(mesh.build.values["generate_lightmap_u_vs"], False)

    def test_each_slot_wears_an_instance_of_its_material(self):
        self.bake()
        instances = worn(self.run_script())
        tiles, metal, lattice, glass = (instances[name].parent for name in SLOTS)
        modes = [material.values["blend_mode"].name for material in (tiles, lattice, glass)]
        self.assertEqual(modes, ["BLEND_OPAQUE", "BLEND_MASKED", "BLEND_TRANSLUCENT"])
        self.assertEqual(defaults(tiles)["Base Color"], (1, 0.5, 1, 1))
        self.assertEqual(defaults(metal)["Normal Map"].file.name, "bumps.png")
        self.assertEqual(defaults(metal)["Rotation Texture"].file.name, NAME + "_rot.exr")
        self.assertTrue(lattice.values["two_sided"] and "MP_OPACITY_MASK" in lattice.links)
        self.assertIs(glass.values["tangent_space_normal"], False)
        for name, (node, _) in glass.links.items():
            self.assertEqual(
                in_pixel_shader(node).isdisjoint(VERTEX_ONLY), name != "MP_WORLD_POSITION_OFFSET"
            )

    def test_cut_faces_are_read_from_their_uv_set_and_mask_the_material(self):
        unreal.editor.slots = ["glass", "inside"]
        self.bake("output.color_texture=false", scene="pane")
        material = worn(self.run_script())["inside"].parent
        self.assertEqual(material.values["blend_mode"].name, "BLEND_MASKED")
        self.assertIn(
            self.data["inside_uv"], [node.values.get("coordinate_index") for node in material.nodes]
        )
        self.check_custom_nodes(material)

    def test_the_custom_nodes_compile(self):
        self.bake()
        self.check_custom_nodes(worn(self.run_script())["metal"].parent)

    def check_custom_nodes(self, material):
        nodes = [node for node in material.nodes if node.kind == "Custom"]
        self.assertEqual(len(nodes), 2)
        for node in nodes:
            self.assert_compiles(as_shader(node), "frag", "-D", "-V", "-e", "main", "--auto-map-bindings")

    def test_a_second_run_follows_a_rebake_and_keeps_the_users_work(self):
        self.bake()
        mesh = self.run_script()
        mine = unreal.add_asset("/Game/Mine", "M_mine", unreal.Material())
        mesh.set_material(0, mine)
        mine.saved = True
        before = {path: (asset, len(asset.nodes)) for path, asset in unreal.editor.assets.items()}
        self.bake("frames=20")
        self.run_script()
        self.assertEqual(
            {path: (each, len(each.nodes)) for path, each in unreal.editor.assets.items()}, before
        )
        self.assertIs(worn(mesh)["glass"], mine)
        self.assertEqual(defaults(worn(mesh)["metal"].parent)["Clip Last"], 19)

    def test_bakes_with_like_names_have_a_folder_each(self):
        for name in ALIKE:
            self.bake(name=name)
            self.run_script(name)
        folders = {path.rsplit("/", 1)[0] for path in unreal.editor.assets}
        self.assertEqual(len(folders), len(ALIKE))
        self.assertIn("/Game/VAT/wall_a", folders)


unittest.main()
