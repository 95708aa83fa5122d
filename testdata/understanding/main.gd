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
