extends Node
## A game with a known cost, known leaks, and things at known places in 2D and 3D.

## How many microseconds each callback takes.
var process_cost := 0
var physics_cost := 0
var body_cost := 0
## Every tenth frame takes this much longer.
var spike := 0
var counter := 0


class Body extends RigidBody2D:
	func _integrate_forces(_state: PhysicsDirectBodyState2D) -> void:
		OS.delay_usec(get_parent().body_cost)


## It moves by its pace on each frame, and loses a point of health on each 10 pixels.
class Walker extends CharacterBody2D:
	var pace := Vector2.ZERO
	var health := 3
	var state := &"idle"
	var bag := { "coins": 0.1 }

	func _process(_delta: float) -> void:
		position += pace
		if pace and int(position.y) % 10 == 0:
			health -= 1
		if health == 0:
			state = &"dead"
			Engine.emit_signal(&"stagehand_marker", "%s died" % name)
			queue_free()


func _ready() -> void:
	Performance.add_custom_monitor(&"game/counter", func() -> int: return counter)
	Performance.add_custom_monitor(&"game/word", func() -> String: return "many")
	if "--report" in OS.get_cmdline_user_args():
		Engine.emit_signal(&"stagehand_marker", "nobody listens")
		print("memory ", OS.get_static_memory_usage())


func _exit_tree() -> void:
	Performance.remove_custom_monitor(&"game/counter")
	Performance.remove_custom_monitor(&"game/word")


func _process(_delta: float) -> void:
	counter += 1
	OS.delay_usec(process_cost + (spike if counter % 10 == 0 else 0))


func _physics_process(_delta: float) -> void:
	OS.delay_usec(physics_cost)


func add_body() -> void:
	var body := Body.new()
	body.can_sleep = false
	add_child(body)


## Each polygon is a draw call of its own.
func add_polygons(count: int) -> void:
	for i: int in count:
		var polygon := Polygon2D.new()
		polygon.polygon = [Vector2(i, 400), Vector2(i + 9, 400), Vector2(i, 409)]
		add_child(polygon)


## Fills the screen with a shader that is slow to draw, and quick to ask for.
func add_haze() -> void:
	var haze := ColorRect.new()
	haze.size = Vector2(640, 480)
	var shader := Shader.new()
	shader.code = """shader_type canvas_item;
		void fragment() { float v = UV.y; for (int i = 0; i < 200; i++) { v = sin(v * 3.0 + UV.x); } COLOR.r = v; }"""
	haze.material = ShaderMaterial.new()
	haze.material.shader = shader
	add_child(haze)


func add_popup(seconds: float) -> void:
	var popup := Panel.new()
	popup.name = "Popup"
	popup.add_child(Label.new())
	add_child(popup)
	if seconds >= 0.0:
		get_tree().create_timer(seconds).timeout.connect(popup.queue_free)


func drop_popup() -> void:
	remove_child($Popup)


## Adds a player at the origin, and along the x axis a zone, a wall and an enemy.
func build_2d() -> void:
	_place_2d(Walker.new(), "Player", Vector2.ZERO)
	_place_2d(Area2D.new(), "Zone", Vector2(50, 0))
	_place_2d(StaticBody2D.new(), "Wall", Vector2(100, 0)).collision_layer = 2
	_place_2d(Walker.new(), "Far", Vector2(200, 0)).add_to_group(&"enemies")
	_place_2d(Walker.new(), "Close", Vector2(0, 80)).add_to_group(&"enemies")
	var hud := CanvasLayer.new()
	var score := Label.new()
	score.name = "Score"
	score.text = "0"
	hud.add_child(score)
	add_child(hud)


func build_3d() -> void:
	var camera := Camera3D.new()
	camera.name = "Eye"
	add_child(camera)
	for distance: int in [5, 12]:
		var crate := StaticBody3D.new()
		var shape := CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		crate.name = "Crate%d" % distance
		crate.position.z = -distance
		crate.add_child(shape)
		add_child(crate)


func spawn(name: String) -> void:
	_place_2d(Walker.new(), name, Vector2(300, 300)).add_to_group(&"enemies")


func _place_2d(body: CollisionObject2D, name: String, at: Vector2) -> CollisionObject2D:
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	body.name = name
	body.position = at
	body.add_child(shape)
	var look := Polygon2D.new()
	look.polygon = [Vector2(-10, -10), Vector2(10, -10), Vector2(10, 10), Vector2(-10, 10)]
	body.add_child(look)
	add_child(body)
	return body
