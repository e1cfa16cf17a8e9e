"""TouchDesigner's `td` module, with only the operators, parameters and menu items that its sources give.

Sources: Derivative's pages for the FBX COMP, the Movie File In TOP (before and since 2025) and the Geometry
COMP's Render page, and the Samplers, Vectors and Common pages that the Render Pass TOP and the MATs document.
The calls, and the parameters of the GLSL MAT, camera, lights and Render TOP, are as public build scripts use
them. No source says how the FBX COMP splits a mesh of several materials, so the tests try more than one way.
"""
import re
from pathlib import Path
from types import SimpleNamespace

PLACE = dict.fromkeys(("tx", "ty", "tz", "rx", "ry", "rz"), float)
ALPHA = ("off", "on", "automatic")
EXTEND = ("hold", "zero", "repeat", "mirror")
OP = object()
PARAMETERS = {
    "baseCOMP": {},
    "fbxCOMP": {"file": Path, "imp": None},
    "geometryCOMP": {"material": OP, "drawpriority": float},
    "cameraCOMP": PLACE,
    "lightCOMP": PLACE,
    "ambientlightCOMP": {"cr": float, "cg": float, "cb": float},
    "constantTOP": {},
    "moviefileinTOP": {"file": Path},
    "renderTOP": {"camera": OP, "geometry": OP, "lights": str},
    "outTOP": {},
    "textDAT": {"file": Path},
    "phongMAT": {},
    "glslMAT": {
        "vdat": OP,
        "pdat": OP,
        "cullface": ("userender", "neither", "backfaces", "frontfaces", "bothfaces"),
        "blending": bool,
        "srcblend": ("one",),
        "destblend": ("one", "omsa"),
        "depthwriting": bool,
    },
}
BY_BUILD = {
    2023: {"moviefileinTOP": {"multalpha": ALPHA}},
    2025: {
        "moviefileinTOP": {
            "premultrgbbyalpha": ALPHA,
            "inputcolorspace": ("automatic", "srgb", "passthrough"),
        },
        "fbxCOMP": {"pops": bool},
    },
}
BLOCKS = {
    "sampler": {
        "name": str,
        "top": OP,
        "extendu": EXTEND,
        "extendv": EXTEND,
        "filter": ("nearest", "linear", "mipmaplinear"),
    },
    "vec": {"name": str, **dict.fromkeys(("valuex", "valuey", "valuez", "valuew"), float)},
}


class Par:
    __slots__ = ("owner", "kind", "value", "expr", "menuNames", "menuLabels", "menuIndex")

    def __init__(self, owner, kind):
        self.owner, self.kind, self.value, self.expr, self.menuIndex = owner, kind, None, None, 0

    def store(self, value):
        if self.kind is OP:
            assert self.owner.parent().op(value), f"no operator {value}"
        elif self.kind is Path:
            assert Path(value).is_file(), f"no file {value}"
        elif isinstance(self.kind, tuple):
            assert value in self.kind, f"no menu item {value}"
        else:
            assert isinstance(value, (int, float) if self.kind is float else self.kind), value
        self.value, self.expr = value, None

    val = property(lambda self: self.value, store)

    def eval(self):
        if self.expr:
            return eval(self.expr, {"me": self.owner, "parent": self.owner.parent})
        return self.value and self.owner.parent().op(self.value) if self.kind is OP else self.value

    def pulse(self):
        assert self.kind is None
        self.owner.td.import_fbx(self.owner)


class Pars:
    def __init__(self, owner, kinds):
        vars(self).update(owner=owner, kinds=kinds)

    def __setattr__(self, name, value):
        raise AttributeError(name)

    def __getattr__(self, name):
        kinds = self.kinds
        block = re.fullmatch(r"(sampler|vec)(\d+)(\w+)", name)
        if (
            block
            and self.owner.kind == "glslMAT"
            and int(block[2]) < getattr(self.owner.seq, block[1]).numBlocks
        ):
            kinds = {block[1] + block[2] + key: kind for key, kind in BLOCKS[block[1]].items()}
        if name not in kinds:
            raise AttributeError(f"a {self.owner.kind} has no parameter {name}")
        return vars(self).setdefault(name, Par(self.owner, kinds[name]))


class Page:
    def __init__(self, owner):
        self.owner = owner

    def add(self, kind, *names):
        assert all(re.fullmatch("[A-Z][a-z0-9]*", name) for name in names)
        self.owner.par.kinds.update(dict.fromkeys(names, kind))
        return [getattr(self.owner.par, name) for name in names]

    def appendFloat(self, name, label=""):
        return self.add(float, name)

    def appendToggle(self, name, label=""):
        return self.add(bool, name)

    def appendMenu(self, name, label=""):
        return self.add(str, name)

    def appendRGB(self, name, label=""):
        return self.add(float, *(name + channel for channel in "rgb"))


class Op:
    __slots__ = (
        "td kind name above children par seq time text nodeX nodeY inputs inputConnectors path".split()
    )

    def __init__(self, td, kind, name, above):
        self.td, self.kind, self.name, self.above, self.children = td, kind, name, above, []
        self.path = f"{above.path}/{name}" if above else ""
        self.par = Pars(self, {**PARAMETERS[kind], **BY_BUILD[td.build].get(kind, {})})
        self.seq = SimpleNamespace(**{block: SimpleNamespace(numBlocks=1) for block in BLOCKS})
        self.time, self.inputs = td.time, []
        self.inputConnectors = [SimpleNamespace(connect=self.inputs.append)]

    def parent(self):
        return self.above

    def op(self, path):
        found = self.td.root if path.startswith("/") else self
        for name in path.strip("/").split("/"):
            found = found and next((child for child in found.children if child.name == name), None)
        return found

    def create(self, kind, name):
        assert (
            self.kind.endswith("COMP") and re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and not self.op(name)
        )
        self.children.append(Op(self.td, kind, name, self))
        return self.children[-1]

    def destroy(self):
        self.above.children.remove(self)

    def findChildren(self, *, type):
        below = [found for child in self.children for found in child.findChildren(type=type)]
        return [child for child in self.children if child.kind == type] + below

    def appendCustomPage(self, name):
        return Page(self)


class TouchDesigner:
    """`parts` names the MAT of each Geometry COMP that an import makes; None is for a COMP with no MAT."""

    def __init__(self, build, parts):
        self.build, self.parts, self.time = build, parts, SimpleNamespace(seconds=0.0)
        vars(self).update({kind: kind for kind in PARAMETERS})
        self.project = SimpleNamespace(folder="/")
        self.root = Op(self, "baseCOMP", "", None)
        self.op = self.root.op

    def import_fbx(self, comp):
        assert comp.par.file.val and (self.build < 2025 or comp.par.pops.val is False), "it would import POPs"
        for index, material in enumerate(self.parts):
            part = comp.create("geometryCOMP", f"MESH{index}")
            if material:
                part.par.material.val = comp.create("phongMAT", material).name
