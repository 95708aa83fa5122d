extends Node
## Everything here depends on frames being drawn.

var history: Array[String] = []
var movers: Array[Node] = []
var sleeper := Node2D.new()
var flat := VisibleOnScreenNotifier2D.new()


func _physics_process(_delta: float) -> void:
	for mover: Node in movers:
		mover.position.x += 9.0 if mover is Node2D else 0.2


func _watch(notifier: Node, label: String) -> void:
	notifier.screen_entered.connect(func() -> void: history.append("%s in %d" % [label, Engine.get_process_frames()]))
	notifier.screen_exited.connect(func() -> void: history.append("%s out %d" % [label, Engine.get_process_frames()]))


func notifiers() -> void:
	var carrier := Node2D.new()
	carrier.position = Vector2(-100, 100)
	carrier.rotation = 0.5
	carrier.add_child(flat)
	add_child(carrier)
	_watch(flat, "2d")
	sleeper.position = Vector2(-200, 200)
	sleeper.add_child(VisibleOnScreenEnabler2D.new())
	add_child(sleeper)
	var camera := Camera3D.new()
	camera.position.z = 5
	camera.cull_mask = 1
	add_child(camera)
	movers = [carrier, sleeper]
	for layer: int in [1, 2]:
		var deep := VisibleOnScreenNotifier3D.new()
		deep.position.x = -10
		deep.layers = layer
		add_child(deep)
		_watch(deep, "3d layer %d" % layer)
		movers.append(deep)
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	add_child(box)
	add_child(DirectionalLight3D.new())


func flat_is_on_screen() -> bool:
	var seen := flat.is_on_screen()
	return seen


func particles() -> void:
	var emitter := GPUParticles2D.new()
	emitter.process_material = ParticleProcessMaterial.new()
	emitter.process_material.initial_velocity_max = 200.0
	emitter.process_material.spread = 180.0
	emitter.process_material.scale_min = 8.0
	emitter.process_material.scale_max = 8.0
	emitter.position = Vector2(100, 200)
	emitter.amount = 40
	add_child(emitter)
	movers = [emitter]


func bouncing() -> void:
	particles()
	movers[0].process_material.collision_mode = ParticleProcessMaterial.COLLISION_RIGID
	movers[0].process_material.collision_bounce = 0.8
	movers[0].visibility_rect = Rect2(-500, -500, 1000, 1000)
	movers = []
	var floor := LightOccluder2D.new()
	floor.occluder = OccluderPolygon2D.new()
	floor.occluder.polygon = [Vector2(0, 230), Vector2(640, 230), Vector2(640, 300), Vector2(0, 300)]
	add_child(floor)


func particles_3d() -> void:
	notifiers()
	var world := WorldEnvironment.new()
	world.environment = Environment.new()
	world.environment.background_mode = Environment.BG_SKY
	world.environment.sky = Sky.new()
	world.environment.sky.sky_material = ProceduralSkyMaterial.new()
	add_child(world)
	var emitter := GPUParticles3D.new()
	emitter.process_material = ParticleProcessMaterial.new()
	emitter.draw_pass_1 = QuadMesh.new()
	emitter.position = Vector3(-8, 3, 0)
	add_child(emitter)
	movers.append(emitter)


## The ball goes on showing the box where it was when the probe was first seen.
func reflection() -> void:
	notifiers()
	var ball := MeshInstance3D.new()
	ball.mesh = SphereMesh.new()
	ball.material_override = StandardMaterial3D.new()
	ball.material_override.metallic = 1.0
	ball.material_override.roughness = 0.0
	ball.position.z = 3
	add_child(ball)
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.material_override = StandardMaterial3D.new()
	box.material_override.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	box.position = Vector3(-2, 0, 6)
	add_child(box)
	movers.append(box)
	var probe := ReflectionProbe.new()
	probe.position.z = 4
	add_child(probe)


func shader_time() -> void:
	var rect := ColorRect.new()
	rect.size = Vector2(100, 100)
	rect.material = ShaderMaterial.new()
	rect.material.shader = Shader.new()
	rect.material.shader.code = "shader_type canvas_item; void fragment() { COLOR = vec4(fract(TIME + 0.001), 0.5, 0.5, 1.0); }"
	add_child(rect)


func painting() -> void:
	var canvas := SubViewport.new()
	canvas.render_target_clear_mode = SubViewport.CLEAR_MODE_ONCE
	canvas.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var brush := Polygon2D.new()
	brush.polygon = [Vector2(0, 0), Vector2(20, 0), Vector2(0, 20)]
	brush.color = Color(1, 1, 0, 0.3)
	canvas.add_child(brush)
	add_child(canvas)
	var shown := TextureRect.new()
	shown.texture = canvas.get_texture()
	add_child(shown)
	movers = [brush]


func split_screen() -> void:
	var container := SubViewportContainer.new()
	var view := SubViewport.new()
	view.size = Vector2i(300, 200)
	container.add_child(view)
	add_child(container)
	flat.position = Vector2(-50, 50)
	var dot := ColorRect.new()
	dot.size = Vector2(400, 30)
	flat.add_child(dot)
	view.add_child(flat)
	_watch(flat, "split")
	movers = [flat]


func photo(awaited: bool) -> Vector2i:
	if awaited:
		await RenderingServer.frame_post_draw
	var image := get_viewport().get_texture().get_image()
	return image.get_size()


func drawn() -> void:
	await RenderingServer.frame_post_draw
