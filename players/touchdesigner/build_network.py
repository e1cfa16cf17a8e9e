"""Builds a network that plays a rigidvat bake, in TouchDesigner 2023 or 2025. MIT licence.

Drag the bake's touchdesigner/NAME_setup.py into a network, right-click the DAT, and choose Run Script.
Running it again replaces the operators whose names start with "vat_", and keeps the rest.
"""
import json
import math
import re
import zlib
from pathlib import Path
from typing import Any

import td

# A bake fills these in, in its own copy of this script.
NAME = ""
SURFACES: list[dict[str, Any]] = []
CORE = VERTEX = PIXEL = ""

MAPS = ("Base", "Normal", "Roughness", "Metallic", "Occlusion", "Emissive", "Opacity")
STAGE = ("camera", "light", "ambient", "render", "out1")
EXTEND = {"repeat": "repeat", "clamp": "hold", "mirror": "mirror"}


def plain(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "_", text)


def assign(node: Any, **values: Any) -> Any:
    for name, value in values.items():
        getattr(node.par, name).val = value
    return node


def assign_if_present(node: Any, **values: Any) -> Any:
    """For parameters that only some builds have."""
    return assign(node, **{name: value for name, value in values.items() if hasattr(node.par, name)})


class Network:
    def __init__(self, holder: Any, folder: Path) -> None:
        self.folder = folder
        self.data = json.loads((folder / "data" / f"{NAME}_data.json").read_text(encoding="utf-8"))[0]
        # The checksum keeps bakes such as "wall-a" and "wall_a" from replacing each other's networks.
        own = "vat_" + plain(NAME) + ("" if plain(NAME) == NAME else f"_{zlib.crc32(NAME.encode()):08x}")
        self.comp = holder.op(own) or holder.create(td.baseCOMP, own)
        self.rows: dict[int, int] = {}
        self.images: dict[str, Any] = {}
        for name in [child.name for child in self.comp.children]:
            # An operator takes those that are docked to it along.
            if name.startswith("vat_") and self.comp.op(name):
                self.comp.op(name).destroy()
        self.white = self.add(td.constantTOP, "vat_white", 0)

    def add(self, kind: Any, name: str, column: int) -> Any:
        node = self.comp.create(kind, name)
        self.rows[column] = self.rows.get(column, -1) + 1
        node.nodeX, node.nodeY = 250 * column, -(300 if kind is td.glslMAT else 150) * self.rows[column]
        return node

    def image(self, relative: str) -> Any:
        """Exactly as in the file: alpha may hold data, and the shader decodes sRGB itself."""
        if relative not in self.images:
            file = self.folder / relative
            top = self.add(td.moviefileinTOP, f"vat_image{len(self.images)}_{plain(file.stem)}", 0)
            assign(top, file=file.as_posix())
            self.images[relative] = assign_if_present(
                top, multalpha="off", premultrgbbyalpha="off", inputcolorspace="passthrough"
            )
        return self.images[relative]

    def corner(self, side: str) -> list[float]:
        return [self.data[f"Bound {side} {axis}"] for axis in "XYZ"]

    def add_controls(self) -> dict[str, list[Any]]:
        """Gives the uniforms that follow them. A text is an expression."""
        takes = self.data.get("takes", [[0, self.data["Frame Count"] - 1]])
        clips = [("(start)", takes[0]), *self.data.get("clips", {}).items()]
        if not hasattr(self.comp.par, "Seconds"):
            page = self.comp.appendCustomPage("Playback")
            page.appendFloat("Seconds")[0].expr = "me.time.seconds"
            page.appendMenu("Clip")
            page.appendRGB("Skin", label="Skin Colour")
            page.appendFloat("Skindepth", label="Skin Depth")
            page.appendToggle("Srgb", label="Encode as sRGB")
            assign(self.comp, Skinr=1, Sking=1, Skinb=1, Srgb=True)
        self.comp.par.Clip.menuNames = [f"clip{index}" for index in range(len(clips))]
        self.comp.par.Clip.menuLabels = [name for name, _ in clips]

        def by_clip(numbers: list[int]) -> str:
            return f"{numbers}[parent().par.Clip.menuIndex or 0]"

        return {
            "uFrame": [f"parent().par.Seconds.eval() * {float(self.data['Houdini FPS'])}"],
            "uClip": [by_clip([int(frames[end]) for _, frames in clips]) for end in (0, 1)],
            "uLoop": [by_clip([int(self.data["Loop"] and frames in takes) for _, frames in clips])],
            "uSkin": [f"parent().par.Skin{part}.eval()" for part in ("r", "g", "b", "depth")],
            "uSrgb": ["float(parent().par.Srgb.eval())"],
        }

    def add_shaders(self) -> None:
        defines = f"#define VAT_CLIP\n#define VAT_INSIDE_UV {int(self.data.get('inside_uv', 0))}\n"
        self.add(td.textDAT, "vat_core", 1).text = CORE
        self.add(td.textDAT, "vat_vertex", 1).text = defines + VERTEX
        self.add(td.textDAT, "vat_pixel", 1).text = "#define VAT_MATERIAL\n" + PIXEL

    def add_material(self, index: int, surface: dict[str, Any], controls: dict[str, list[Any]]) -> Any:
        mat = self.add(td.glslMAT, f"vat_mat{index}_{plain(surface['name'])}", 2)
        assign(mat, vdat="vat_vertex", pdat="vat_pixel")
        assign(mat, cullface="neither" if surface["two_sided"] else "backfaces")
        if surface["blends"]:
            assign(mat, blending=True, srcblend="one", destblend="omsa", depthwriting=False)

        motion = {"sPos": "pos", "sRot": "rot", "sCol": "col" if self.data["Color Texture"] else ""}
        files = {name: kind and f"tex/{NAME}_{kind}.exr" for name, kind in motion.items()}
        files.update({"s" + name: surface["maps"].get(name) for name in MAPS})
        mat.seq.sampler.numBlocks = len(files)
        for block, (name, file) in enumerate(files.items()):
            settings = {
                "name": name,
                "top": (self.image(file) if file else self.white).name,
                "extendu": EXTEND[surface["wrap_u"]],
                "extendv": EXTEND[surface["wrap_v"]],
                "filter": "nearest" if name in motion or surface["nearest"] else "mipmaplinear",
            }
            assign(mat, **{f"sampler{block}{key}": value for key, value in settings.items()})

        uniforms = {
            **controls,
            "uFrameCount": [self.data["Frame Count"]],
            "uBoundsMin": self.corner("Min"),
            "uBoundsMax": self.corner("Max"),
            "uBase": surface["color"],
            "uEmissive": surface["emissive"],
            "uMapU": surface["map_u"],
            "uMapV": surface["map_v"],
            "uNormalScale": [surface["normal_scale"]],
            "uBlend": [surface["blends"]],
        }
        for key in ("roughness", "metallic", "occlusion", "transmission", "unlit", "cutoff"):
            uniforms["u" + key.capitalize()] = [surface[key]]
        mat.seq.vec.numBlocks = len(uniforms)
        for block, (name, values) in enumerate(uniforms.items()):
            assign(mat, **{f"vec{block}name": name})
            for axis, value in zip("xyzw", values):
                parameter = getattr(mat.par, f"vec{block}value{axis}")
                setattr(parameter, "expr" if isinstance(value, str) else "val", value)
        return mat

    def add_mesh(self, materials: list[Any]) -> None:
        mesh = assign(
            self.add(td.fbxCOMP, "vat_mesh", 3), file=f"{self.folder.as_posix()}/geo/{NAME}_mesh.fbx"
        )
        # As SOPs, every UV set arrives as a layer in both builds.
        assign_if_present(mesh, pops=False).par.imp.pulse()
        parts = mesh.findChildren(type=td.geometryCOMP)
        if not parts:
            raise RuntimeError(f"TouchDesigner found no geometry in {mesh.par.file.eval()}")
        if len(parts) < len(materials):
            print(f"rigidvat: {len(materials)} materials came in {len(parts)} parts, so some are not shown")
        names = [plain(surface["name"]) for surface in SURFACES]
        for order, part in enumerate(parts):
            imported = part.par.material.eval()
            known = imported is not None and names.count(imported.name) == 1
            slot = names.index(imported.name) if known else min(order, len(names) - 1)
            assign(part, material=materials[slot].path, drawpriority=-SURFACES[slot]["blends"])

    def add_stage(self) -> None:
        if any(self.comp.op(name) for name in STAGE):
            return
        low, high = self.corner("Min"), self.corner("Max")
        x, y, z = ((a + b) / 2 for a, b in zip(low, high))
        size = math.dist(low, high)
        assign(self.add(td.cameraCOMP, "camera", 4), tx=x, ty=y + 0.5 * size, tz=z + 1.5 * size, rx=-18.4)
        assign(self.add(td.lightCOMP, "light", 4), tx=x + size, ty=y + 2 * size, tz=z + size)
        assign(self.add(td.ambientlightCOMP, "ambient", 4), cr=0.2, cg=0.2, cb=0.2)
        render = assign(self.add(td.renderTOP, "render", 5), camera="camera", geometry="vat_mesh", lights="*")
        self.add(td.outTOP, "out1", 6).inputConnectors[0].connect(render)


def main(dat: Any, file: str) -> None:
    script = Path(td.project.folder, (dat.par.file.eval() if dat else "") or file)
    if not NAME or not script.is_file():
        raise RuntimeError("run a bake's touchdesigner/NAME_setup.py from a DAT whose File is that script")
    network = Network(dat.parent() if dat else td.op("/project1") or td.root, script.resolve().parent.parent)
    controls = network.add_controls()
    network.add_shaders()
    network.add_mesh([network.add_material(*entry, controls) for entry in enumerate(SURFACES)])
    network.add_stage()


main(globals().get("me"), globals().get("__file__", ""))
