"""Imports a rigidvat bake into Unreal Engine 5, with materials that play it. MIT licence.

In the editor: Tools > Execute Python Script, and pick the bake's unreal/NAME_import.py. Running it again
updates the same assets, and keeps what you have set on the material instances.
"""
import json
import re
import zlib
from pathlib import Path
from typing import Any

import unreal

# A bake fills these in, in its own copy of this script.
NAME = COMPRESSION = MATERIAL_SETTINGS = PLAYER = ""
TEXTURES: list[str] = []
MESHES: list[str] = []
SURFACES: list[dict[str, Any]] = []

BAKE = Path(__file__).resolve().parent.parent
EDITING = unreal.MaterialEditingLibrary
INTERCHANGE = "Interchange.FeatureFlags.Import.FBX"

MOVE = """
float count = ClipLast - ClipFirst + 1.0;
float frame = (GameTime - GameTimeatFirstFrame) * PlaybackSpeed * {fps};
frame = Repeat > 0.5 ? frame - count * floor(frame / count) : frame;
frame = AutoPlayback > 0.5 ? frame : DisplayFrame - 1.0 - ClipFirst;
float2 span = float2(ClipFirst, ClipLast);
CutFace = player.vatCutFace(player.vatUnrealBake({bake}), span, frame, {inside});
return player.RigidVatClip(Pos, Pos2, Rot, Col, {bake}, span, frame / {fps},
                           RestPosition, RestNormal, UV1, UV2, UV3, MovedNormal, PieceColor);
"""

# Unreal counts v downwards, and the maps' transform upwards.
SHADE = """
float3 own = float3(UV0.x, 1.0 - UV0.y, 1.0);
float2 up = float2(dot({map_u}, own), dot({map_v}, own));
float2 uv = float2(up.x, 1.0 - up.y);
float4 base = float4(BaseColor * Tint, {alpha} * TintAlpha) * PieceColor * {Base};
float2 tilt = {Normal}.xy * 2.0 - 1.0;
float3 bend = float3(tilt * {normal_scale}, sqrt(max(1.0 - dot(tilt, tilt), 1e-4)));
float3 level = normalize(WorldNormal);
OutNormal = player.vatBendNormal(level, bend, ddx(Place), ddy(Place), ddx(up), ddy(up)) * Side;
OutRoughness = Roughness * {Roughness}.g;
OutMetallic = Metallic * {Metallic}.b;
OutOcclusion = lerp(1.0, {Occlusion}.r, {occlusion});
float alpha = base.a * {Opacity}.g;
float shown = player.vatIsUnopened(CutFace) || alpha < {cutoff} ? 0.0 : 1.0;
alpha *= player.vatGlassOpacity({transmission}, dot(OutNormal, ToEye));
OutOpacity = shown * lerp(1.0, alpha, {blends});
float3 color = player.vatSkinned(base.rgb, CutFace, SkinColor, SkinDepth);
OutEmissive = lerp({emissive} * {Emissive}.rgb, color, {unlit});
return color;
"""
MAPS = ("Base", "Normal", "Roughness", "Metallic", "Occlusion", "Emissive", "Opacity")


def asset_name(text: str) -> str:
    return re.sub(r"\W", "_", text)


# The checksum keeps bakes such as "wall-a" and "wall_a" from replacing each other's assets.
SUFFIX = "" if asset_name(NAME) == NAME else f"_{zlib.crc32(NAME.encode()):08x}"
DESTINATION = "/Game/VAT/" + asset_name(NAME) + SUFFIX


def configure(target: Any, **properties: Any) -> Any:
    for key, value in properties.items():
        target.set_editor_property(key, value)
    return target


def save(asset: Any) -> Any:
    unreal.EditorAssetLibrary.save_loaded_asset(asset)
    return asset


def import_file(relative: str, name: str, **extra: Any) -> Any:
    task = unreal.AssetImportTask()
    configure(task, filename=str(BAKE / relative), destination_path=DESTINATION, destination_name=name)
    configure(task, automated=True, replace_existing=True, replace_existing_settings=True, **extra)
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])
    asset = unreal.load_asset(f"{DESTINATION}/{name}")
    if asset is None:
        raise RuntimeError(f"could not import {BAKE / relative}")
    return asset


def import_texture(relative: str) -> Any:
    kinds, groups = unreal.TextureCompressionSettings, unreal.TextureGroup
    texture = import_file(relative, asset_name(Path(relative).stem), factory=unreal.TextureFactory())
    configure(
        texture,
        lod_group=groups.TEXTUREGROUP_16_BIT_DATA
        if relative.endswith(".exr")
        else groups.TEXTUREGROUP_8_BIT_DATA,
        srgb=False,
        compression_settings=getattr(kinds, COMPRESSION, kinds.TC_HDR),
        mip_gen_settings=unreal.TextureMipGenSettings.TMGS_NO_MIPMAPS,
        filter=unreal.TextureFilter.TF_NEAREST,
        never_stream=True,
    )
    return save(texture)


def import_images() -> dict[str, Any]:
    """By path. An image gets the settings of its first use."""
    kinds = unreal.TextureCompressionSettings
    images: dict[str, Any] = {}
    for surface in SURFACES:
        for role, relative in surface["maps"].items():
            if relative in images:
                continue
            name = f"T_{asset_name(Path(relative).stem)}_{len(images)}"
            image = configure(
                import_file(relative, name, factory=unreal.TextureFactory()),
                compression_settings=kinds.TC_NORMALMAP if role == "Normal" else kinds.TC_DEFAULT,
                srgb=role in ("Base", "Emissive") and not relative.endswith((".exr", ".hdr")),
                filter=getattr(unreal.TextureFilter, "TF_NEAREST" if surface["nearest"] else "TF_DEFAULT"),
            )
            for key, wrap in (("address_x", surface["wrap_u"]), ("address_y", surface["wrap_v"])):
                mode = {"repeat": "TA_WRAP", "clamp": "TA_CLAMP", "mirror": "TA_MIRROR"}[wrap]
                configure(image, **{key: getattr(unreal.TextureAddress, mode)})
            images[relative] = save(image)
    return images


def import_mesh(relative: str) -> Any:
    options = configure(
        unreal.FbxImportUI(),
        automated_import_should_detect_type=False,
        mesh_type_to_import=unreal.FBXImportType.FBXIT_STATIC_MESH,
        import_as_skeletal=False,
        import_materials=False,
        import_textures=False,
        override_full_name=True,
    )
    configure(
        options.get_editor_property("static_mesh_import_data"),
        auto_generate_collision=False,
        build_nanite=False,
        convert_scene=True,
        convert_scene_unit=False,
        force_front_x_axis=False,
        generate_lightmap_u_vs=False,
        import_uniform_scale=1.0,
        normal_import_method=unreal.FBXNormalImportMethod.FBXNIM_IMPORT_NORMALS_AND_TANGENTS,
        remove_degenerates=False,
        reorder_material_to_fbx_order=True,
        transform_vertex_to_absolute=True,
        vertex_color_import_option=unreal.VertexColorImportOption.REPLACE,
    )
    # Interchange, which newer editors prefer, ignores those options.
    before = unreal.SystemLibrary.get_console_variable_int_value(INTERCHANGE)
    unreal.SystemLibrary.execute_console_command(None, f"{INTERCHANGE} 0")
    try:
        mesh = import_file(
            relative, asset_name(Path(relative).stem), options=options, factory=unreal.FbxFactory()
        )
    finally:
        unreal.SystemLibrary.execute_console_command(None, f"{INTERCHANGE} {before}")
    editor = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)
    build = configure(
        editor.get_lod_build_settings(mesh, 0),
        generate_lightmap_u_vs=False,
        recompute_normals=False,
        recompute_tangents=False,
        remove_degenerates=False,
        use_full_precision_u_vs=True,
    )
    editor.set_lod_build_settings(mesh, 0, build)
    return mesh


def find_or_create(name: str, kind: Any, factory: Any) -> Any:
    if unreal.EditorAssetLibrary.does_asset_exist(f"{DESTINATION}/{name}"):
        return unreal.load_asset(f"{DESTINATION}/{name}")
    return unreal.AssetToolsHelpers.get_asset_tools().create_asset(name, DESTINATION, kind, factory)


def hlsl(value: Any) -> str:
    if isinstance(value, list):
        return f"float{len(value)}({', '.join(map(hlsl, value))})"
    return repr(float(value))


def with_player(body: str) -> str:
    """A Custom node is the inside of one function, where other functions can only be members of a struct."""
    code = re.sub(r"//.*|^#.*", "", PLAYER, flags=re.MULTILINE)
    constant, record = r"static const int (\w+) = (\d+);", r"(?s)struct \w+ \{.*?\};"
    values = dict(re.findall(constant, code))
    code = re.sub(r"\w+", lambda word: values.get(word[0], word[0]), re.sub(constant, "", code))
    records = "\n".join(re.findall(record, code))
    return f"{records}\nstruct VatPlayer {{{re.sub(record, '', code)}}};\nVatPlayer player;{body}"


class Graph:
    """A material, emptied. A pin is a node and the name of one of its outputs."""

    def __init__(self, material: Any) -> None:
        self.material = material
        # One call may leave some nodes behind.
        for _ in range(EDITING.get_num_material_expressions(material)):
            EDITING.delete_all_material_expressions(material)

    def pin(self, kind: str, **properties: Any) -> tuple[Any, str]:
        node = EDITING.create_material_expression(self.material, getattr(unreal, "MaterialExpression" + kind))
        return configure(node, **properties), ""

    def scalars(self, defaults: dict[str, float]) -> dict[str, Any]:
        return {
            name.replace(" ", ""): self.pin(
                "ScalarParameter", parameter_name=name, default_value=float(value)
            )
            for name, value in defaults.items()
        }

    def color(self, name: str, value: list[float]) -> tuple[Any, str]:
        return self.pin("VectorParameter", parameter_name=name, default_value=unreal.LinearColor(*value))

    def texture(self, name: str, texture: Any) -> tuple[Any, str]:
        kind = "COLOR" if texture.get_editor_property("srgb") else "LINEAR_COLOR"
        if (
            texture.get_editor_property("compression_settings")
            == unreal.TextureCompressionSettings.TC_NORMALMAP
        ):
            kind = "NORMAL"
        sampler = getattr(unreal.MaterialSamplerType, "SAMPLERTYPE_" + kind)
        return self.pin("TextureObjectParameter", parameter_name=name, texture=texture, sampler_type=sampler)

    def connect(self, source: tuple[Any, str], target: tuple[Any, str], name: str = "") -> tuple[Any, str]:
        if not EDITING.connect_material_expressions(*source, target[0], name):
            raise RuntimeError(f'could not connect "{source[1]}" to "{name}" in a material of {DESTINATION}')
        return target

    def to_world(self, source: tuple[Any, str]) -> tuple[Any, str]:
        local = unreal.MaterialVectorCoordTransformSource.TRANSFORMSOURCE_LOCAL
        world = unreal.MaterialVectorCoordTransform.TRANSFORM_WORLD
        return self.connect(source, self.pin("Transform", transform_source_type=local, transform_type=world))

    def to_pixel(self, source: tuple[Any, str]) -> tuple[Any, str]:
        return self.connect(source, self.pin("VertexInterpolator"))

    def custom(self, body: str, inputs: dict[str, Any], outputs: dict[str, int]) -> Any:
        def floats(count: int) -> Any:
            return getattr(unreal.CustomMaterialOutputType, f"CMOT_FLOAT{count}")

        node = self.pin(
            "Custom",
            code=with_player(body),
            output_type=floats(3),
            inputs=[configure(unreal.CustomInput(), input_name=name) for name in inputs],
            additional_outputs=[
                configure(unreal.CustomOutput(), output_name=name, output_type=floats(count))
                for name, count in outputs.items()
            ],
        )
        for name, source in inputs.items():
            self.connect(source, node, name)
        return node[0]

    def finish(self, results: dict[str, Any]) -> None:
        for name, source in results.items():
            if not EDITING.connect_material_property(*source, getattr(unreal.MaterialProperty, "MP_" + name)):
                raise RuntimeError(f"could not connect {name} in a material of {DESTINATION}")
        EDITING.layout_material_expressions(self.material)
        EDITING.recompile_material(self.material)


def add_motion(graph: Graph, data: dict[str, Any], textures: dict[str, Any]) -> Any:
    first, last = data.get("takes", [[0, data["Frame Count"] - 1]])[0]
    playback = {"Auto Playback": 1, "Repeat": 1, "Game Time at First Frame": 0, "Playback Speed": 1}
    frames = {"Display Frame": 1, "Clip First": first, "Clip Last": last, "Seamless Loop": data["Loop"]}
    inputs = {
        **graph.scalars({**playback, **frames}),
        "Pos": graph.texture("Position Texture", textures["pos"]),
        "Rot": graph.texture("Rotation Texture", textures["rot"]),
        # What stands in for a missing one goes unused.
        "Pos2": graph.texture("Position Texture 2", textures.get("pos2", textures["pos"])),
        "Col": graph.texture("Color Texture", textures.get("col", textures["pos"])),
        "GameTime": graph.pin("Time"),
        "RestPosition": graph.pin("PreSkinnedPosition"),
        "RestNormal": graph.pin("PreSkinnedNormal"),
    }
    inside = data.get("inside_uv")
    for index in (1, 2, 3, *([inside] if inside else [])):
        inputs[f"UV{index}"] = graph.pin("TextureCoordinate", coordinate_index=index)
    bounds = [hlsl([data[f"Bound {side} {axis}"] for axis in "XYZ"]) for side in ("Min", "Max")]
    fps = hlsl(data["Houdini FPS"])
    bake = ", ".join(
        [*bounds, hlsl(data["Frame Count"]), fps, "SeamlessLoop", hlsl(data["Smooth Trajectories"])]
    )
    body = MOVE.format(bake=bake, fps=fps, inside=f"UV{inside}" if inside else hlsl([0, 0]))
    return graph.custom(body, inputs, {"MovedNormal": 3, "PieceColor": 4, "CutFace": 2})


def add_shading(
    graph: Graph, surface: dict[str, Any], moved: Any, tinted: bool, images: dict[str, Any]
) -> Any:
    tint, _ = graph.pin("VertexColor")
    inputs = {
        **graph.scalars(
            {"Roughness": surface["roughness"], "Metallic": surface["metallic"], "Skin Depth": 0}
        ),
        "BaseColor": graph.color("Base Color", surface["color"]),
        "SkinColor": graph.color("Skin Color", [1, 1, 1, 1]),
        "Tint": (tint, ""),
        "TintAlpha": (tint, "A"),
        "PieceColor": graph.to_pixel((moved, "PieceColor")) if tinted else graph.pin("Constant", r=1.0),
        "CutFace": graph.to_pixel((moved, "CutFace")),
        "WorldNormal": graph.to_pixel(graph.to_world((moved, "MovedNormal"))),
        "UV0": graph.pin("TextureCoordinate", coordinate_index=0),
        "Place": graph.pin("WorldPosition"),
        "ToEye": graph.pin("CameraVectorWS"),
        "Side": graph.pin("TwoSidedSign"),
    }
    numbers = "map_u map_v normal_scale occlusion cutoff transmission blends emissive unlit".split()
    parts = {key: hlsl(surface[key]) for key in numbers}
    parts.update({role: hlsl([0.5, 0.5, 1, 1] if role == "Normal" else [1, 1, 1, 1]) for role in MAPS})
    for role, relative in surface["maps"].items():
        inputs[role + "Map"] = graph.texture(role + " Map", images[relative])
        parts[role] = f"Texture2DSample({role}Map, {role}MapSampler, uv)"
    outputs = {"Normal": 3, "Roughness": 1, "Metallic": 1, "Occlusion": 1, "Emissive": 3, "Opacity": 1}
    body = SHADE.format(alpha=hlsl(surface["color"][3]), **parts)
    return graph.custom(body, inputs, {"Out" + name: count for name, count in outputs.items()})


def build_instance(slot: int, data: dict[str, Any], textures: dict[str, Any], images: dict[str, Any]) -> Any:
    """What the bake sets are the material's defaults, so the instance holds only the user's changes."""
    surface = SURFACES[slot]
    name = asset_name(f"{NAME}_{slot}_{surface['name'][:40]}")
    masked = surface["cutoff"] > 0 or "inside_uv" in data
    blend = "BLEND_TRANSLUCENT" if surface["blends"] else "BLEND_MASKED" if masked else "BLEND_OPAQUE"
    material = configure(
        find_or_create("M_" + name, unreal.Material, unreal.MaterialFactoryNew()),
        blend_mode=getattr(unreal.BlendMode, blend),
        shading_model=getattr(
            unreal.MaterialShadingModel, "MSM_UNLIT" if surface["unlit"] else "MSM_DEFAULT_LIT"
        ),
        translucency_lighting_mode=unreal.TranslucencyLightingMode.TLM_SURFACE_PER_PIXEL_LIGHTING,
        two_sided=bool(surface["two_sided"]),
        tangent_space_normal=False,
    )
    graph = Graph(material)
    moved = add_motion(graph, data, textures)
    shaded = add_shading(graph, surface, moved, "col" in textures, images)
    graph.finish(
        {
            "WORLD_POSITION_OFFSET": graph.to_world((moved, "")),
            "BASE_COLOR": (shaded, ""),
            "NORMAL": (shaded, "OutNormal"),
            "ROUGHNESS": (shaded, "OutRoughness"),
            "METALLIC": (shaded, "OutMetallic"),
            "AMBIENT_OCCLUSION": (shaded, "OutOcclusion"),
            "EMISSIVE_COLOR": (shaded, "OutEmissive"),
            "OPACITY" if surface["blends"] else "OPACITY_MASK": (shaded, "OutOpacity"),
        }
    )
    factory = unreal.MaterialInstanceConstantFactoryNew()
    instance = find_or_create("MI_" + name, unreal.MaterialInstanceConstant, factory)
    EDITING.set_material_instance_parent(instance, save(material))
    EDITING.update_material_instance(instance)
    return save(instance)


def dress(mesh: Any, instances: list[Any]) -> None:
    """By name, since a lower-detail mesh may lack a slot. A material from another folder is the user's."""
    names = [asset_name(surface["name"]) for surface in SURFACES]
    for index, slot in enumerate(mesh.get_editor_property("static_materials")):
        worn = slot.get_editor_property("material_interface")
        if worn is None or worn.get_path_name().startswith(("/Engine/", DESTINATION + "/")):
            name = asset_name(str(slot.get_editor_property("imported_material_slot_name")))
            chosen = names.index(name) if names.count(name) == 1 else min(index, len(names) - 1)
            mesh.set_material(index, instances[chosen])
    save(mesh)


def main() -> None:
    if not NAME:
        raise RuntimeError(
            "run a bake's unreal/NAME_import.py, which is this script with its files filled in"
        )
    data = json.loads((BAKE / "data" / f"{NAME}_data.json").read_text(encoding="utf-8"))[0]
    textures = {Path(path).stem.rsplit("_", 1)[1]: import_texture(path) for path in TEXTURES}
    images = import_images()
    instances = [build_instance(slot, data, textures, images) for slot in range(len(SURFACES))]
    for path in MESHES:
        dress(import_mesh(path), instances)
    unreal.log(f"Imported {DESTINATION}. To use the SideFX Labs material instead, {MATERIAL_SETTINGS}.")


main()
