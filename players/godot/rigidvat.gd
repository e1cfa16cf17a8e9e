## Plays a VAT 3.0 rigid-body bake. Attach it to an instance of the bake's GLB. MIT licence.
extends Node3D

const PLAYER := preload("rigidvat.gdshader")

## The bake's data/NAME_data.json. The textures are looked for in the tex folder beside data.
@export var data: JSON
@export var playing := true
@export var speed := 1.0
## The name of the clip to play; setting it leaves [member time] as it is. With none, the whole bake
## plays, or the first of its merged variants.
@export var clip := "":
	set(value):
		clip = value
		if not _materials.is_empty():
			_apply_clip()
## Seconds since the clip's first frame.
@export var time := 0.0

var _materials: Array[ShaderMaterial] = []


func _ready() -> void:
	if data == null:
		push_error("%s: set Data to the bake's data/NAME_data.json" % name)
		return
	var shared := _bake_material(data.data[0])
	for node in find_children("*", "MeshInstance3D", true, false):
		var instance := node as MeshInstance3D
		for surface in instance.mesh.get_surface_count():
			var material := shared.duplicate() as ShaderMaterial
			var imported := instance.get_active_material(surface) as BaseMaterial3D
			if imported != null:
				material.set_shader_parameter("albedo_color", imported.albedo_color)
				material.set_shader_parameter("albedo_texture", imported.albedo_texture)
				material.set_shader_parameter("roughness_value", imported.roughness)
			instance.set_surface_override_material(surface, material)
			_materials.append(material)
	_apply_clip()


func _process(delta: float) -> void:
	if playing:
		time += delta * speed
	for material in _materials:
		material.set_shader_parameter("playback_time", time)


## Plays a clip from its start.
func play(clip_name := "") -> void:
	clip = clip_name
	time = 0.0
	playing = true


func get_clip_names() -> PackedStringArray:
	return PackedStringArray(data.data[0].get("clips", {}).keys())


func _apply_clip() -> void:
	var keys: Dictionary = data.data[0]
	var clips: Dictionary = keys.get("clips", {})
	var takes: Array = keys.get("takes", [[0.0, keys["Frame Count"] - 1.0]])
	if clip != "" and not clips.has(clip):
		push_error('%s: there is no clip "%s"; the bake has %s' % [name, clip, clips.keys()])
	var frames: Array = clips.get(clip, takes[0])
	# Only a whole take leads back to its start.
	var loops := bool(keys.get("Loop", 0)) and takes.has(frames)
	for material in _materials:
		material.set_shader_parameter("use_clip", true)
		material.set_shader_parameter("clip_frames", Vector2(frames[0], frames[1]))
		material.set_shader_parameter("seamless_loop", loops)


func _bake_material(keys: Dictionary) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = PLAYER
	material.set_shader_parameter("bounds_min", _corner(keys, "Bound Min"))
	material.set_shader_parameter("bounds_max", _corner(keys, "Bound Max"))
	material.set_shader_parameter("frame_count", int(keys["Frame Count"]))
	material.set_shader_parameter("frame_rate", keys["Houdini FPS"])
	material.set_shader_parameter("smooth_trajectories", bool(keys.get("Smooth Trajectories", 0)))

	var folder := data.resource_path.get_base_dir().get_base_dir().path_join("tex")
	var stem := data.resource_path.get_file().trim_suffix("data.json")
	var extension := ".exr" if bool(keys.get("Use HDR Textures", 1)) else ".png"
	for kind: String in ["pos", "pos2", "rot", "col"]:
		var path := folder.path_join(stem + kind + extension)
		if kind in ["pos", "rot"] or ResourceLoader.exists(path):
			material.set_shader_parameter(kind + "_texture", load(path))
	return material


func _corner(keys: Dictionary, prefix: String) -> Vector3:
	return Vector3(keys[prefix + " X"], keys[prefix + " Y"], keys[prefix + " Z"])
