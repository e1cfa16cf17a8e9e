"""Unreal's `unreal` module, with only the classes, properties and values that its sources give.

Sources: unreal/5.8/SideFX_Labs/Content/Python/labs_vat_importer.py in sideeffects/SideFXLabs for importing
and for instances, and the editor scripts of public projects for the material graph and the Interchange
switch. From those too come two quirks: one delete_all_material_expressions leaves nodes, and Interchange
ignores FbxImportUI.
"""
import enum
import re
from pathlib import Path
from types import SimpleNamespace

ENUMS = {
    "TextureCompressionSettings": "TC_DEFAULT TC_NORMALMAP TC_HDR TC_HDR_F32 TC_VECTOR_DISPLACEMENTMAP",
    "TextureGroup": "TEXTUREGROUP_8_BIT_DATA TEXTUREGROUP_16_BIT_DATA",
    "TextureMipGenSettings": "TMGS_NO_MIPMAPS",
    "TextureFilter": "TF_NEAREST TF_DEFAULT",
    "TextureAddress": "TA_WRAP TA_CLAMP TA_MIRROR",
    "FBXImportType": "FBXIT_STATIC_MESH",
    "FBXNormalImportMethod": "FBXNIM_IMPORT_NORMALS_AND_TANGENTS",
    "VertexColorImportOption": "REPLACE",
    "BlendMode": "BLEND_OPAQUE BLEND_MASKED BLEND_TRANSLUCENT",
    "MaterialShadingModel": "MSM_UNLIT MSM_DEFAULT_LIT",
    "TranslucencyLightingMode": "TLM_SURFACE_PER_PIXEL_LIGHTING",
    "MaterialSamplerType": "SAMPLERTYPE_COLOR SAMPLERTYPE_LINEAR_COLOR SAMPLERTYPE_NORMAL",
    "CustomMaterialOutputType": "CMOT_FLOAT1 CMOT_FLOAT2 CMOT_FLOAT3 CMOT_FLOAT4",
    "MaterialVectorCoordTransformSource": "TRANSFORMSOURCE_LOCAL",
    "MaterialVectorCoordTransform": "TRANSFORM_WORLD",
    "MaterialProperty": "MP_WORLD_POSITION_OFFSET MP_BASE_COLOR MP_NORMAL MP_ROUGHNESS MP_METALLIC "
    "MP_AMBIENT_OCCLUSION MP_EMISSIVE_COLOR MP_OPACITY MP_OPACITY_MASK",
}
CLASSES = {
    "AssetImportTask": "filename destination_path destination_name automated replace_existing "
    "replace_existing_settings options factory",
    "FbxImportUI": "automated_import_should_detect_type mesh_type_to_import import_as_skeletal "
    "import_materials import_textures override_full_name static_mesh_import_data",
    "FbxStaticMeshImportData": "auto_generate_collision build_nanite convert_scene convert_scene_unit "
    "force_front_x_axis generate_lightmap_u_vs import_uniform_scale normal_import_method remove_degenerates "
    "reorder_material_to_fbx_order transform_vertex_to_absolute vertex_color_import_option",
    "MeshBuildSettings": "generate_lightmap_u_vs recompute_normals recompute_tangents remove_degenerates "
    "use_full_precision_u_vs",
    "Texture2D": "srgb compression_settings mip_gen_settings filter never_stream lod_group "
    "address_x address_y",
    "StaticMesh": "static_materials",
    "StaticMaterial": "material_interface imported_material_slot_name",
    "Material": "blend_mode shading_model translucency_lighting_mode two_sided tangent_space_normal",
    "CustomInput": "input_name",
    "CustomOutput": "output_name output_type",
    **dict.fromkeys(("FbxFactory", "TextureFactory", "MaterialFactoryNew", "StaticMeshEditorSubsystem"), ""),
    **dict.fromkeys(("MaterialInstanceConstant", "MaterialInstanceConstantFactoryNew"), ""),
}
# The properties of each kind of node, and the type of its first output.
NODES = {
    "Custom": ("code output_type inputs additional_outputs", None),
    "VertexInterpolator": ("", None),
    "Transform": ("transform_source_type transform_type", "float3"),
    "ScalarParameter": ("parameter_name default_value", "float"),
    "VectorParameter": ("parameter_name default_value", "float3"),
    "TextureObjectParameter": ("parameter_name texture sampler_type", "Texture2D"),
    "TextureCoordinate": ("coordinate_index", "float2"),
    "Constant": ("r", "float"),
    **dict.fromkeys(("Time", "TwoSidedSign"), ("", "float")),
    **dict.fromkeys(("PreSkinnedPosition", "PreSkinnedNormal", "VertexColor"), ("", "float3")),
    **dict.fromkeys(("WorldPosition", "CameraVectorWS"), ("", "float3")),
}
INTERCHANGE = "Interchange.FeatureFlags.Import.FBX"


class Object:
    def __init__(self):
        self.values, self.links, self.nodes, self.path, self.saved = {}, {}, [], None, False
        if self.kind == "FbxImportUI":
            self.values["static_mesh_import_data"] = globals()["FbxStaticMeshImportData"]()

    def set_editor_property(self, name, value):
        assert name in self.properties, f"{self.kind} has no {name}"
        self.values[name], self.saved = value, False

    def get_editor_property(self, name):
        assert name in self.properties, f"{self.kind} has no {name}"
        return self.values.get(name)

    def get_path_name(self):
        return self.path

    def set_material(self, index, material):
        self.values["static_materials"][index].values["material_interface"], self.saved = material, False


def define(name, kind, properties):
    globals()[name] = type(name, (Object,), {"kind": kind, "properties": properties.split()})


for _name, _members in ENUMS.items():
    globals()[_name] = enum.Enum(_name, _members)
for _name, _properties in CLASSES.items():
    define(_name, _name, _properties)
for _name, (_properties, _) in NODES.items():
    define("MaterialExpression" + _name, _name, _properties)

editor = SimpleNamespace(assets={}, console={INTERCHANGE: 1}, slots=[], messages=[])
log, load_asset = editor.messages.append, editor.assets.get


def LinearColor(r, g, b, a):
    return (r, g, b, a)


def type_of(node, output):
    """In HLSL; None if there is no such output."""
    if node.kind == "Custom":
        more = {each.values["output_name"]: each for each in node.values["additional_outputs"]}
        found = {"": node, **more}.get(output)
        return found and "float" + found.values["output_type"].name[-1].strip("1")
    if output:
        return "float" if (node.kind, output) == ("VertexColor", "A") else None
    return NODES[node.kind][1] or type_of(*node.links[""])


def add_asset(folder, name, asset):
    assert re.fullmatch(r"/Game(/\w+)+", f"{folder}/{name}") and f"{folder}/{name}" not in editor.assets
    asset.path = f"{folder}/{name}"
    return editor.assets.setdefault(asset.path, asset)


class AssetToolsHelpers:
    def get_asset_tools():
        return AssetToolsHelpers

    def create_asset(name, folder, kind, factory):
        assert factory.kind == kind.kind + "FactoryNew"
        return add_asset(folder, name, kind())

    def import_asset_tasks(tasks):
        for task in (each.values for each in tasks):
            assert Path(task["filename"]).is_file() and task["automated"]
            is_mesh = task["filename"].endswith(".fbx")
            assert task["factory"].kind == ("FbxFactory" if is_mesh else "TextureFactory")
            place = task["destination_path"], task["destination_name"]
            asset = load_asset("/".join(place)) if task["replace_existing"] else None
            asset = asset or add_asset(*place, globals()["StaticMesh" if is_mesh else "Texture2D"]())
            asset.file, asset.saved = Path(task["filename"]), False
            if is_mesh:
                asset.options = None if editor.console[INTERCHANGE] else task["options"]
                asset.values.setdefault("static_materials", list(map(new_slot, editor.slots)))


def new_slot(name):
    slot = globals()["StaticMaterial"]()
    slot.values["imported_material_slot_name"] = name
    return slot


class EditorAssetLibrary:
    does_asset_exist = editor.assets.__contains__

    def save_loaded_asset(asset):
        asset.saved = True


class SystemLibrary:
    get_console_variable_int_value = editor.console.__getitem__

    def execute_console_command(world, command):
        name, value = command.split()
        assert name in editor.console
        editor.console[name] = int(value)


def get_editor_subsystem(kind):
    assert kind.kind == "StaticMeshEditorSubsystem"
    return SimpleNamespace(
        get_lod_build_settings=lambda mesh, lod: globals()["MeshBuildSettings"](),
        set_lod_build_settings=lambda mesh, lod, settings: setattr(mesh, "build", settings),
    )


class MaterialEditingLibrary:
    def create_material_expression(material, kind):
        material.nodes.append(kind())
        return material.nodes[-1]

    def get_num_material_expressions(material):
        return len(material.nodes)

    def delete_all_material_expressions(material):
        material.links, material.nodes = {}, material.nodes[1::2]

    def connect_material_expressions(source, output, target, name):
        inputs = [each.values["input_name"] for each in target.values.get("inputs", [])]
        target.links[name] = source, output
        takes_one = target.kind in ("Transform", "VertexInterpolator")
        return bool(type_of(source, output)) and name in ([""] if takes_one else inputs)

    def connect_material_property(source, output, which):
        (material,) = [asset for asset in editor.assets.values() if source in asset.nodes]
        material.links[which.name] = source, output
        return bool(type_of(source, output))

    def layout_material_expressions(material):
        assert material.kind == "Material"

    def recompile_material(material):
        for node in material.nodes:
            if node.kind == "TextureObjectParameter":
                texture = node.values["texture"].values
                wanted = "COLOR" if texture["srgb"] else "LINEAR_COLOR"
                wanted = "NORMAL" if texture["compression_settings"].name == "TC_NORMALMAP" else wanted
                assert node.values["sampler_type"].name == "SAMPLERTYPE_" + wanted

    def set_material_instance_parent(instance, parent):
        instance.parent, instance.saved = parent, False

    def update_material_instance(instance):
        assert instance.parent.kind == "Material"
