@tool
## Plays a VAT 3.0 rigid-body bake. Attach it to an instance of the bake's GLB. MIT licence.
extends Node3D

const PLAYER := preload("rigidvat.gdshader")
## Seconds for which the editor holds the last frame.
const EDITOR_PAUSE := 1.0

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

@export_group("Cut faces")
## With [code]fracture.inside_depth[/code], cut faces show this colour just below the outer surface.
@export var skin_color := Color.WHITE
## How far below, in metres.
@export var skin_depth := 0.0

@export_group("Glass")
## The share of light that passes through, by the name of a material. Godot's importer leaves this out.
@export var transmission := {}

static var _variants := {}

var _materials: Array[ShaderMaterial] = []
var _duration := 0.0
# The editor saves [member time] with the scene, so there the bake repeats on a clock of its own.
var _editor_clock := 0.0


func _ready() -> void:
	if data == null:
		push_error("%s: set Data to the bake's data/NAME_data.json" % name)
		return
	_materials.clear()
	for instance: MeshInstance3D in _meshes():
		for surface in instance.mesh.get_surface_count():
			var material := _playing(instance.get_active_material(surface))
			if Engine.is_editor_hint():
				# Past the node, which would save the material with the scene.
				RenderingServer.instance_set_surface_override_material(
					instance.get_instance(), surface, material.get_rid()
				)
			else:
				instance.set_surface_override_material(surface, material)
	_apply_clip()


func _process(delta: float) -> void:
	var shown := time
	if playing and Engine.is_editor_hint():
		_editor_clock = fposmod(_editor_clock + delta * speed, _duration + EDITOR_PAUSE)
		shown = _editor_clock
	elif playing:
		time += delta * speed
		shown = time
	for material in _materials:
		material.set_shader_parameter("playback_time", shown)
		material.set_shader_parameter("skin_color", skin_color)
		material.set_shader_parameter("skin_depth", skin_depth)


## Plays a clip from its start.
func play(clip_name := "") -> void:
	clip = clip_name
	time = 0.0
	playing = true


func get_clip_names() -> PackedStringArray:
	return PackedStringArray(data.data[0].get("clips", {}).keys())


## Replaces the one copy by a MultiMesh of [param count], which you then place. Call it once this node is ready.
func make_copies(count: int) -> MultiMesh:
	var single: MeshInstance3D = _meshes()[0]
	var copies := MultiMesh.new()
	copies.transform_format = MultiMesh.TRANSFORM_3D
	copies.use_custom_data = true
	# Without white instance colours, the Compatibility renderer draws black.
	copies.use_colors = true
	copies.mesh = single.mesh.duplicate()
	for surface in copies.mesh.get_surface_count():
		copies.mesh.surface_set_material(surface, single.get_active_material(surface))
	copies.instance_count = count
	for index in count:
		copies.set_instance_transform(index, Transform3D.IDENTITY)
		copies.set_instance_color(index, Color.WHITE)
		copies.set_instance_custom_data(index, clock(0.0, clip))
	for material in _materials:
		material.set_shader_parameter("clip_per_instance", true)
	var node := MultiMeshInstance3D.new()
	node.multimesh = copies
	add_child(node)
	single.hide()
	return copies


## The custom data for one of those copies: it plays that clip, [param delay] seconds behind [member time].
func clock(delay: float, clip_name := "") -> Color:
	var frames := _frames_of(clip_name)
	return Color(delay, frames[0], frames[1], 0.0)


func _meshes() -> Array[Node]:
	return find_children("*", "MeshInstance3D", true, false).filter(_is_vat_mesh)


# Any other mesh under this node is the user's own.
func _is_vat_mesh(instance: MeshInstance3D) -> bool:
	var mesh := instance.mesh as ArrayMesh
	return mesh != null and (mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_CUSTOM0) != 0


func _takes() -> Array:
	return data.data[0].get("takes", [[0.0, data.data[0]["Frame Count"] - 1.0]])


func _frames_of(clip_name: String) -> Array:
	var clips: Dictionary = data.data[0].get("clips", {})
	if clip_name != "" and not clips.has(clip_name):
		push_error('%s: there is no clip "%s"; the bake has %s' % [name, clip_name, clips.keys()])
	return clips.get(clip_name, _takes()[0])


func _apply_clip() -> void:
	var keys: Dictionary = data.data[0]
	var frames := _frames_of(clip)
	_duration = (frames[1] - frames[0]) / keys["Houdini FPS"]
	# Only a whole take leads back to its start.
	var loops := bool(keys.get("Loop", 0)) and _takes().has(frames)
	for material in _materials:
		material.set_shader_parameter("use_clip", true)
		material.set_shader_parameter("clip_frames", Vector2(frames[0], frames[1]))
		material.set_shader_parameter("seamless_loop", loops)


# A material that looks like `imported`, and moves.
func _playing(imported: Material) -> ShaderMaterial:
	var material := _bake_material(data.data[0])
	var look := imported as BaseMaterial3D
	if look != null:
		material.shader = _variant(_defines_for(look))
		var parameters := _parameters_for(look)
		for key: String in parameters:
			material.set_shader_parameter(key, parameters[key])
	_materials.append(material)
	return material


func _parameters_for(look: BaseMaterial3D) -> Dictionary:
	# A map that is added to black is the same as one that multiplies white.
	var map_alone := look.emission_texture != null and look.emission_operator == look.EMISSION_OP_ADD
	return {
		albedo_color = look.albedo_color,
		albedo_texture = look.albedo_texture,
		roughness_value = look.roughness,
		roughness_texture = look.roughness_texture,
		metallic_value = look.metallic,
		metallic_texture = look.metallic_texture,
		ao_texture = look.ao_texture,
		emission_color = Color.WHITE if map_alone else look.emission,
		emission_energy = look.emission_energy_multiplier if look.emission_enabled else 0.0,
		emission_texture = look.emission_texture,
		normal_texture = look.normal_texture,
		normal_scale = look.normal_scale,
		alpha_cutoff = look.alpha_scissor_threshold,
		transmission = transmission.get(look.resource_name, 0.0),
		uv_scale = Vector2(look.uv1_scale.x, look.uv1_scale.y),
		uv_offset = Vector2(look.uv1_offset.x, look.uv1_offset.y),
	}


func _defines_for(look: BaseMaterial3D) -> Array:
	var glass: bool = transmission.get(look.resource_name, 0.0) > 0.0
	var masked := look.transparency == look.TRANSPARENCY_ALPHA_SCISSOR
	var nearest := [look.TEXTURE_FILTER_NEAREST, look.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS]
	# The importer packs the UV sets after the second in pairs.
	var inside := int(data.data[0].get("inside_uv", 0))
	var wanted := {
		"TWO_SIDED": look.cull_mode == look.CULL_DISABLED,
		"UNLIT": look.shading_mode == look.SHADING_MODE_UNSHADED,
		"MASK": masked,
		"BLEND": glass or not (masked or look.transparency == look.TRANSPARENCY_DISABLED),
		"DEPTH_PREPASS": look.transparency == look.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS,
		"NORMAL_MAP": look.normal_enabled,
		"FILTER filter_nearest_mipmap": look.texture_filter in nearest,
		"REPEAT repeat_disable": not look.texture_repeat,
		"INSIDE CUSTOM%d.%s" % [(inside >> 1) - 1, "zw" if inside & 1 else "xy"]: inside > 0,
	}
	return wanted.keys().filter(func(define: String) -> bool: return wanted[define])


# Blending and culling are part of a shader's code.
func _variant(defines: Array) -> Shader:
	if defines.is_empty():
		return PLAYER
	if not _variants.has(defines):
		var code := PLAYER.code.replace('#include "', '#include "%s/' % PLAYER.resource_path.get_base_dir())
		for define: String in defines:
			code = "#define VAT_%s\n%s" % [define, code]
		_variants[defines] = Shader.new()
		_variants[defines].code = code
	return _variants[defines]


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
