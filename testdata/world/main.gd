extends Node
## Builds one thing named T in the 2D or 3D world, and notes the presses that hit it.

var heard: Array[String] = []
var t: Node
var drift: Variant
var hit_test := Callable()


func build(steps: Array[String]) -> void:
	for child: Node in get_children():
		child.free()
	drift = null
	hit_test = Callable()
	heard.clear()
	for step: String in steps:
		call(step)
	t.name = "T"


func _physics_process(_delta: float) -> void:
	if drift != null:
		t.position += drift


func _unhandled_input(event: InputEvent) -> void:
	if hit_test and event is InputEventMouseButton and hit_test.call(event.position):
		_note(event)


func _note(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		heard.append("down" if event.pressed else "up")


func _add(parent: Node, node: Node, properties: Dictionary = {}) -> Node:
	for key: String in properties:
		node.set(key, properties[key])
	parent.add_child(node)
	return node


func _texture(hollow: bool) -> Texture2D:
	var image := Image.create_empty(60, 60, false, Image.FORMAT_RGBA8)
	image.fill(Color.WHITE)
	if hollow:
		image.fill_rect(Rect2i(10, 10, 40, 40), Color.TRANSPARENT)
	return ImageTexture.create_from_image(image)


func area() -> void:
	t = _add(self, Area2D.new(), { "position": Vector2(200, 150) })
	# An L, whose middle is not on it.
	_add(t, CollisionPolygon2D.new(), { "polygon": [Vector2(0, 0), Vector2(80, 0), Vector2(80, 16), Vector2(16, 16), Vector2(16, 80), Vector2(0, 80)] })
	t.input_event.connect(func(_viewport: Node, event: InputEvent, _shape: int) -> void: _note(event))


func bullet() -> void:
	t = _add(self, RigidBody2D.new(), { "position": Vector2(50, 150), "input_pickable": true, "gravity_scale": 0, "linear_velocity": Vector2(1500, 0) })
	_add(t, CollisionShape2D.new(), { "shape": CircleShape2D.new() })
	t.input_event.connect(func(_viewport: Node, event: InputEvent, _shape: int) -> void: _note(event))


func ring() -> void:
	t = _add(self, Sprite2D.new(), { "position": Vector2(200, 150), "texture": _texture(true), "rotation": 0.4 })
	hit_test = func(at: Vector2) -> bool: return t.is_pixel_opaque(t.get_global_transform_with_canvas().affine_inverse() * at)


func tiles() -> void:
	t = _add(self, TileMapLayer.new(), { "position": Vector2(200, 100), "tile_set": TileSet.new() })
	t.tile_set.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
	hit_test = func(_at: Vector2) -> bool: return t.local_to_map(t.get_local_mouse_position()) == Vector2i(3, 4)


func touch_button() -> void:
	t = _add(self, TouchScreenButton.new(), { "position": Vector2(200, 150), "texture_normal": _texture(false) })
	t.pressed.connect(heard.append.bind("down"))
	t.released.connect(heard.append.bind("up"))


func zoomed() -> void:
	_add(self, Camera2D.new(), { "position": Vector2(230, 160), "zoom": Vector2(2, 2), "rotation": 1.0, "ignore_rotation": false })


func _camera() -> Camera3D:
	return _add(self, Camera3D.new(), { "name": "Camera", "position": Vector3(1, 1, 5), "rotation": Vector3(-0.1, 0.1, 0.2) })


func _box(properties: Dictionary, size: Vector3) -> Node:
	var body := _add(self, StaticBody3D.new(), properties)
	_add(body, CollisionShape3D.new(), { "shape": BoxShape3D.new() }).shape.size = size
	return body


func body() -> void:
	_camera()
	t = _box({}, Vector3.ONE)
	t.input_event.connect(func(_from: Node, event: InputEvent, _at: Vector3, _normal: Vector3, _shape: int) -> void: _note(event))


func torus() -> void:
	var camera := _camera()
	t = _add(self, MeshInstance3D.new(), { "mesh": TorusMesh.new(), "rotation": Vector3(PI / 2, 0, 0) })
	hit_test = func(at: Vector2) -> bool:
		var inverse: Transform3D = t.global_transform.affine_inverse()
		return not t.mesh.generate_triangle_mesh().intersect_ray(inverse * camera.project_ray_origin(at), inverse.basis * camera.project_ray_normal(at)).is_empty()


func surface() -> void:
	_camera()
	var view: SubViewport = _add(self, SubViewport.new(), { "size": Vector2i(200, 100) })
	t = _add(view, Button.new(), { "position": Vector2(130, 10), "size": Vector2(50, 30) })
	t.button_down.connect(heard.append.bind("down"))
	t.pressed.connect(heard.append.bind("up"))
	var screen := _box({ "name": "Screen", "rotation": Vector3(0, 0.5, 0) }, Vector3(4, 2, 0.001))
	var quad := _add(screen, MeshInstance3D.new(), { "mesh": QuadMesh.new(), "material_override": StandardMaterial3D.new() })
	quad.mesh.size = Vector2(4, 2)
	quad.material_override.albedo_texture = view.get_texture()
	screen.create_tween().tween_property(screen, "rotation:y", -0.5, 10.0)
	screen.mouse_entered.connect(view.notification.bind(NOTIFICATION_VP_MOUSE_ENTER))
	screen.input_event.connect(func(_from: Node, event: InputEvent, at: Vector3, _normal: Vector3, _shape: int) -> void:
		var local: Vector3 = screen.to_local(at)
		if event is InputEventMouse:
			event = event.duplicate()
			event.position = Vector2(local.x + 2, 1 - local.y) * 50
			view.push_input(event))


func moving() -> void:
	drift = Vector2(20, 0) if t is Node2D else Vector3(0.6, 0, 0)


func half_hidden() -> void:
	_box({ "name": "Wall", "position": Vector3(1.3, 0.4, 2) }, Vector3(2, 3, 0.1))


func walled() -> void:
	_box({ "name": "Wall", "position": Vector3(0, 0, 2.5) }, Vector3(9, 9, 0.1))


func turned_away() -> void:
	$Camera.rotation.y = PI


func aside() -> void:
	t.position.x = 5000 if t is Node2D else 20


func backdrop() -> void:
	_add(self, ColorRect.new(), { "name": "Backdrop", "size": Vector2(640, 480), "z_index": -1 })


func unpickable() -> void:
	t.input_pickable = false


func touch_only() -> void:
	t.visibility_mode = TouchScreenButton.VISIBILITY_TOUCHSCREEN_ONLY


class Card extends ColorRect:
	func _get_drag_data(_at: Vector2) -> Variant:
		return null if name == &"Glued" else name


class Slot extends ColorRect:
	signal got(what: String)

	func _can_drop_data(_at: Vector2, data: Variant) -> bool:
		return data == &"T"

	func _drop_data(at: Vector2, data: Variant) -> void:
		got.emit("%s at %s" % [data, at])


func cards() -> void:
	for label: String in ["Glued", "Joker", "T"]:
		t = _add(self, Card.new(), { "name": label, "position": Vector2(20, 60 * get_child_count()), "size": Vector2(40, 40) })
	_add(self, Slot.new(), { "name": "Slot", "position": Vector2(400, 300), "size": Vector2(40, 40) }).got.connect(heard.append)


func marker() -> void:
	_add(self, Marker2D.new(), { "name": "Goal", "position": Vector2(400, 300) })
	hit_test = func(at: Vector2) -> bool: return at == Vector2(400, 300)


func health_bar() -> void:
	_add(t, ProgressBar.new(), { "position": Vector2(-5, -5), "size": Vector2(50, 60) })


func rival() -> void:
	get_viewport().physics_object_picking_sort = true
	get_viewport().physics_object_picking_first_only = true
	var other := _add(self, Area2D.new(), { "position": t.position + Vector2(20, 20) })
	_add(other, CollisionShape2D.new(), { "shape": CircleShape2D.new() }).shape.radius = 45
	other.input_event.connect(func(_viewport: Node, event: InputEvent, _shape: int) -> void: _note(event))
