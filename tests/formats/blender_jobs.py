"""Runs inside Blender: `JOB FOLDER`. Each job writes FOLDER/report.json, with Y up."""
import json
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy

FRAMES = range(1, 41)

# Blender 3.4's glTF add-on uses a name that NumPy 1.24 removed.
vars(numpy).setdefault("bool", bool)


def y_up(vector: Any) -> list[float]:
    return [vector.x, vector.z, -vector.y]


def describe(item: Any) -> dict[str, Any]:
    mesh = item.data
    if hasattr(mesh, "calc_normals_split"):
        mesh.calc_normals_split()
    corners = [
        {
            "position": y_up(item.matrix_world @ mesh.vertices[mesh.loops[loop].vertex_index].co),
            "normal": list(mesh.loops[loop].normal),
            "face_normal": list(face.normal),
            "uvs": [list(layer.data[loop].uv) for layer in mesh.uv_layers],
        }
        for face in mesh.polygons
        for loop in face.loop_indices
    ]
    materials = [material.name for material in mesh.materials]
    return {"corners": corners, "materials": materials, "colors": len(mesh.color_attributes)}


def import_meshes(folder: Path) -> dict[str, Any]:
    report = {}
    for kind, load in (("fbx", bpy.ops.import_scene.fbx), ("glb", bpy.ops.import_scene.gltf)):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        load(filepath=str(folder / f"mesh.{kind}"))
        report[kind] = describe(bpy.context.scene.objects["MESH"])
    return report


def add_box(name: str, kind: str, location: Any, rotation: Any, scale: Any) -> Any:
    bpy.ops.mesh.primitive_cube_add(size=1, location=location, rotation=rotation)
    box = bpy.context.object
    box.name, box.scale = name, scale
    bpy.ops.rigidbody.object_add(type=kind)
    return box


def simulate(folder: Path) -> dict[str, Any]:
    """Drops stretched boxes, one with a child, then keys the result as Bake To Keyframes does."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = FRAMES[0], FRAMES[-1]
    add_box("floor", "PASSIVE", (0, 0, -0.5), (0, 0, 0), (20, 20, 1))
    # X is the long side, so that no box stands on it: there Blender's own Euler angles lose centimetres.
    boxes = [
        add_box(f"box{i}", "ACTIVE", (0.2 * i, 0, 1 + i), (i, 0.5, 2 * i), (0.9, 0.5, 0.3)) for i in range(4)
    ]
    bpy.ops.mesh.primitive_cone_add(vertices=5, location=(0, 0, 1), rotation=(0.3, 0, 0))
    bpy.context.object.parent = boxes[0]

    report: dict[str, Any] = {item.name: [] for item in scene.objects}
    poses = []
    for frame in FRAMES:
        scene.frame_set(frame)
        poses.append([box.matrix_world.copy() for box in boxes])
        for item in scene.objects:
            report[item.name].append([y_up(item.matrix_world @ vertex.co) for vertex in item.data.vertices])
    assert poses[-1][3].translation.z < 2, "the boxes did not fall"

    bpy.ops.rigidbody.world_remove()
    for frame, matrices in zip(FRAMES, poses):
        for box, matrix in zip(boxes, matrices):
            box.location = matrix.translation
            box.rotation_euler = matrix.to_euler("XYZ", box.rotation_euler)
            box.keyframe_insert("location", frame=frame)
            box.keyframe_insert("rotation_euler", frame=frame)
    bpy.ops.export_scene.gltf(filepath=str(folder / "fall.glb"))
    bpy.ops.export_scene.fbx(
        filepath=str(folder / "fall.fbx"),
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
        bake_anim_simplify_factor=0,
    )
    return report


def image_behind(socket: Any) -> Any:
    """The bytes of the first image that feeds a socket, in hexadecimal."""
    for link in socket.links:
        if link.from_node.type == "TEX_IMAGE":
            image = link.from_node.image
            assert tuple(image.size) != (0, 0), "the image cannot be decoded"
            packed = image.packed_file
            return (packed.data if packed else Path(bpy.path.abspath(image.filepath)).read_bytes()).hex()
        for further in link.from_node.inputs:
            if found := image_behind(further):
                return found
    return None


def import_materials(folder: Path) -> dict[str, Any]:
    """For each file, material and input of the shader: its image, or else its value."""
    report: dict[str, Any] = {}
    for file in sorted([*folder.rglob("*.fbx"), *folder.rglob("*.glb")]):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        (bpy.ops.import_scene.fbx if file.suffix == ".fbx" else bpy.ops.import_scene.gltf)(filepath=str(file))
        report[file.name] = {
            material.name: {
                socket.name: image_behind(socket) or numpy.array(socket.default_value).tolist()
                for socket in material.node_tree.nodes["Principled BSDF"].inputs
            }
            for material in bpy.data.materials
        }
    return report


def export_materials(folder: Path) -> dict[str, Any]:
    """A textured cube and a plain sphere of smooth, clear, glowing metal, in every format."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    materials = []
    for name, add in (
        ("mapped", bpy.ops.mesh.primitive_cube_add),
        ("plain", bpy.ops.mesh.primitive_uv_sphere_add),
    ):
        add()
        materials.append(bpy.data.materials.new(name))
        materials[-1].use_nodes = True
        bpy.context.object.data.materials.append(materials[-1])
    tree, plain = materials[0].node_tree, materials[1].node_tree.nodes["Principled BSDF"].inputs
    plain["Roughness"].default_value, plain["Metallic"].default_value = 0.25, 0.75
    plain["Alpha"].default_value, plain["Emission"].default_value = 0.5, (1, 0.5, 0, 1)
    materials[1].blend_method = "BLEND"
    bumps = tree.nodes.new("ShaderNodeNormalMap")
    shader = tree.nodes["Principled BSDF"].inputs
    tree.links.new(bumps.outputs[0], shader["Normal"])
    sockets = {
        "color.png": shader["Base Color"],
        "normal.png": bumps.inputs["Color"],
        "glow.png": shader["Emission"],
    }
    for shade, (name, socket) in enumerate(sockets.items()):
        image = bpy.data.images.new(name, 4, 4)
        image.generated_color = (shade / 4, 0.5, 1, 1)
        image.filepath_raw = str(folder / name)
        image.save()
        node = tree.nodes.new("ShaderNodeTexImage")
        node.image = bpy.data.images.load(str(folder / name))
        tree.links.new(node.outputs["Color"], socket)
    bpy.ops.export_scene.gltf(filepath=str(folder / "a.glb"))
    bpy.ops.export_scene.gltf(filepath=str(folder / "a.gltf"), export_format="GLTF_EMBEDDED")
    bpy.ops.export_scene.fbx(filepath=str(folder / "linked.fbx"))
    bpy.ops.export_scene.fbx(filepath=str(folder / "embedded.fbx"), path_mode="COPY", embed_textures=True)
    bpy.ops.wm.obj_export(filepath=str(folder / "a.obj"))
    return {}


def tangents(_: Path) -> dict[str, Any]:
    """For each shape, the position, normal, UV, tangent and sign of each corner of its triangles."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add = bpy.ops.mesh
    shapes = {
        "monkey": add.primitive_monkey_add,
        "mirrored monkey": add.primitive_monkey_add,
        "flat monkey": add.primitive_monkey_add,
        "sphere": add.primitive_uv_sphere_add,
        "icosphere": add.primitive_ico_sphere_add,
        "cone": add.primitive_cone_add,
        "torus": add.primitive_torus_add,
    }
    report = {}
    for name, make in shapes.items():
        make()
        bpy.ops.object.modifier_apply(modifier=bpy.context.object.modifiers.new("", "TRIANGULATE").name)
        mesh = bpy.context.object.data
        mesh.polygons.foreach_set("use_smooth", [name != "flat monkey"] * len(mesh.polygons))
        if name == "mirrored monkey":
            for loop in mesh.loops:
                point = mesh.vertices[loop.vertex_index].co
                mesh.uv_layers[0].data[loop.index].uv = (
                    abs(point.x) + 0.31 * point.y,
                    point.z + 0.17 * point.y,
                )
        mesh.calc_tangents()
        report[name] = [
            [
                list(mesh.vertices[loop.vertex_index].co),
                list(loop.normal),
                list(mesh.uv_layers[0].data[loop.index].uv),
                list(loop.tangent),
                loop.bitangent_sign,
            ]
            for loop in mesh.loops
        ]
    return report


def main() -> None:
    job, folder = sys.argv[-2], Path(sys.argv[-1])
    jobs = (import_meshes, simulate, import_materials, export_materials, tangents)
    report = {each.__name__: each for each in jobs}[job](folder)
    (folder / "report.json").write_text(json.dumps(report))


main()
