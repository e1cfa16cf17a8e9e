## Draws each bake's scene, and its animated mesh with Godot's own materials, and compares the pictures.
@tool
extends SceneTree

const FOLDER := "res://effects/vat/"
const SIDE := 160
const VISIBLE_STEP := 10.0 / 255.0

var view := SubViewport.new()
var environment := Environment.new()
var empty: Image


func _initialize() -> void:
	await process_frame
	RenderingServer.render_loop_enabled = false
	build_stage()
	empty = await picture([])
	if Engine.is_editor_hint():
		await check_editor()
	else:
		await check_formats()
		await check_colour()
		await check_clips()
		await check_materials()
		await check_cut_faces()
		await check_copies()
	print("finished in ", RenderingServer.get_current_rendering_method())
	if Engine.is_editor_hint():
		await leave_editor()
	quit()


## An editor that a script tells to quit may crash in a thread that is still reading the project.
func leave_editor() -> void:
	while Engine.get_singleton("EditorInterface").get_resource_filesystem().is_scanning():
		await process_frame
	OS.kill(OS.get_process_id())


func build_stage() -> void:
	view.size = Vector2i(SIDE, SIDE)
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	RenderingServer.directional_shadow_atlas_set_size(512, true)
	root.add_child(view)
	var camera := Camera3D.new()
	view.add_child(camera)
	camera.look_at_from_position(Vector3(0.4, 0.9, 2.4), Vector3.ZERO)
	environment.background_mode = Environment.BG_COLOR
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color(0.4, 0.4, 0.4)
	camera.environment = environment
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-55, 25, 0)
	sun.shadow_enabled = true
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_max_distance = 6.0
	view.add_child(sun)
	var ground := MeshInstance3D.new()
	ground.mesh = PlaneMesh.new()
	ground.mesh.size = Vector2(6, 4)
	ground.position.y = -1.3
	view.add_child(ground)


func played(bake: String, frame: float, clip := "") -> Node3D:
	var node: Node3D = load(FOLDER + "godot/%s.tscn" % bake).instantiate()
	node.playing = false
	node.clip = clip
	node.time = frame / 30.0
	return node


## Read past the importer, which would thin out its keys.
func simulated(bake: String, frame: float, variant := "") -> Node3D:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(FOLDER + "extras/%s_animated%s.glb" % [bake, variant], state)
	var node: Node3D = document.generate_scene(state, 30.0)
	for importer: ImporterMeshInstance3D in node.find_children("*", "ImporterMeshInstance3D", true, false):
		var instance := MeshInstance3D.new()
		instance.mesh = importer.mesh.get_mesh()
		importer.add_child(instance)
	for instance: MeshInstance3D in node.find_children("*", "MeshInstance3D", true, false):
		for surface in instance.mesh.get_surface_count():
			# The Compatibility renderer would take linear vertex colours for sRGB.
			var material: BaseMaterial3D = instance.get_active_material(surface).duplicate()
			var colors = instance.mesh.surface_get_arrays(surface)[Mesh.ARRAY_COLOR]
			material.vertex_color_use_as_albedo = false
			if colors:
				material.albedo_color = (material.albedo_color.srgb_to_linear() * colors[0]).linear_to_srgb()
			instance.set_surface_override_material(surface, material)
	var player: AnimationPlayer = node.find_child("AnimationPlayer")
	var animation := player.get_animation(player.get_animation_list()[0])
	for track in animation.get_track_count():
		var piece: Node3D = node.get_node(animation.track_get_path(track))
		if animation.track_get_type(track) == Animation.TYPE_POSITION_3D:
			piece.position = animation.position_track_interpolate(track, frame / 30.0)
		elif animation.track_get_type(track) == Animation.TYPE_ROTATION_3D:
			piece.quaternion = animation.rotation_track_interpolate(track, frame / 30.0)
	return node


func shot() -> Image:
	for _frame in 2:
		await process_frame
	RenderingServer.force_draw(false)
	return view.get_texture().get_image()


## Frees the nodes.
func picture(nodes: Array) -> Image:
	for node: Node in nodes:
		if not node.is_inside_tree():
			view.add_child(node)
	var image := await shot()
	for node: Node in nodes:
		node.free()
	return image


func gap(a: Color, b: Color) -> float:
	return max(absf(a.r - b.r), absf(a.g - b.g), absf(a.b - b.b))


func differing(a: Image, b: Image) -> float:
	var count := 0.0
	for y in SIDE:
		for x in SIDE:
			count += 1.0 if gap(a.get_pixel(x, y), b.get_pixel(x, y)) > VISIBLE_STEP else 0.0
	return count


func expect(what: String, value: float, least: float, most: float) -> void:
	var verdict := "checked" if value >= least and value <= most else "FAILED"
	print("%s %s: %.4f, within %s to %s" % [verdict, what, value, least, most])


## The share of what `right` adds to the stage, shadows included, that `found` gets wrong.
func compare(what: String, found: Array, right: Array, most := 0.01, least := 0.0) -> void:
	var both := [await picture(found), await picture(right)]
	expect(what, differing(both[0], both[1]) / differing(empty, both[1]), least, most)
	if OS.has_environment("PICTURES"):
		for side in 2:
			var file := "%s %s %d.png" % [RenderingServer.get_current_rendering_method(), what, side]
			both[side].save_png(OS.get_environment("PICTURES").path_join(file))


func check_formats() -> void:
	var limits := {"exr32": 0.01, "exr16": 0.01, "png8x2": 0.1, "png8": 0.1, "a #b 'c' é$(x)": 0.01}
	for bake: String in limits:
		await compare(bake, [played(bake, 8)], [simulated(bake, 8)], limits[bake])
	await compare("between frames", [played("exr32", 5.5)], [simulated("exr32", 5.5)])
	await compare("a frame late", [played("exr32", 9)], [simulated("exr32", 8)], INF, 0.2)

	var by_hand: Node3D = load(FOLDER + "geo/cubes_mesh.glb").instantiate()
	by_hand.set_script(load("res://copied/rigidvat.gd"))
	by_hand.data = load(FOLDER + "data/cubes_data.json")
	by_hand.playing = false
	by_hand.time = 0.2
	await compare("the script on the mesh", [by_hand], [simulated("cubes", 6)], 0.03)


func check_colour() -> void:
	view.debug_draw = Viewport.DEBUG_DRAW_UNSHADED
	var middle := (await picture([played("exr32", 0)])).get_pixel(SIDE >> 1, SIDE >> 1)
	view.debug_draw = Viewport.DEBUG_DRAW_DISABLED
	expect("steps from #3f7fbf", gap(middle, Color("#3f7fbf")) * 255.0, 0.0, 3.0)


func check_clips() -> void:
	await compare("a clip", [played("clips", 7, "down")], [simulated("clips", 7, "_down")])
	await compare("a clip that holds", [played("clips", 40, "up")], [simulated("clips", 11, "_up")])
	var running := played("exr32", 0)
	view.add_child(running)
	running.play()
	await shot()
	expect("seconds that play() has run", running.time, 1e-6, INF)
	running.free()


func check_materials() -> void:
	# Godot's own material has no transmission.
	var opaque := played("cubes", 6)
	opaque.transmission = {}
	await compare("materials", [opaque], [simulated("cubes", 6)], 0.03)

	var seen := []
	for backdrop in [Color.BLACK, Color.WHITE]:
		environment.background_color = backdrop
		var node := played("cubes", 0)
		node.position = Vector3(-0.1, 0.4, 0)
		var spot := view.get_camera_3d().unproject_position(node.position + Vector3(0.5, 0.5, 0))
		seen.append((await picture([node])).get_pixelv(spot))
	environment.background_color = Color.BLACK
	expect("light through glass", gap(seen[0], seen[1]), 0.3, 0.95)


func check_cut_faces() -> void:
	await compare("cracks before they open", [played("pane", 2)], [played("whole", 2)], 0.02)
	await compare("cracks that are not hidden", [played("cracked", 2)], [played("whole", 2)], INF, 0.2)
	await compare("cracks that have opened", [played("pane", 11)], [played("cracked", 11)])
	var plastered := played("pane", 11)
	plastered.skin_color = Color.RED
	plastered.skin_depth = 0.1
	await compare("a skin", [plastered], [played("pane", 11)], 0.6, 0.05)


func check_copies() -> void:
	var node := played("clips", 9)
	view.add_child(node)
	var copies: MultiMesh = node.make_copies(2)
	var right := [simulated("clips", 9, "_up"), simulated("clips", 6, "_down")]
	for index in 2:
		var place := Transform3D(Basis(Vector3.UP, index).scaled(Vector3.ONE * 0.6), Vector3(0, 0.5 - index, 0))
		copies.set_instance_transform(index, place)
		right[index].transform = place
	copies.set_instance_custom_data(1, node.clock(0.1, "down"))
	await compare("a MultiMesh", [node], right)


func check_editor() -> void:
	await compare("the editor", [played("exr32", 8)], [simulated("exr32", 8)])
	var node := played("exr32", 0)
	view.add_child(node)
	var still := await shot()
	node.playing = true
	node.set_process(false)
	node._process(0.2)
	expect("pixels that move in the editor", differing(still, await shot()), 500, INF)
	expect("the time that the editor would save", node.time, 0.0, 0.0)
	node.free()
