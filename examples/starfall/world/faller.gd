extends Node2D
## A star to catch, or a rock to dodge.

const GOLD := Color(1, 0.84, 0.42)
const STONE := Color(0.55, 0.4, 0.48)
const SEA_LEVEL := 470.0

var is_rock := false
var speed := 160.0


func _ready() -> void:
	add_to_group("fallers")
	add_to_group("rocks" if is_rock else "stars")


func _physics_process(delta: float) -> void:
	position.y += speed * delta
	rotation += delta * 1.5
	if position.y > SEA_LEVEL:
		queue_free()


func _draw() -> void:
	var outline := PackedVector2Array()
	for i: int in 10:
		var radius := 17.0 - i * 7 % 5 if is_rock else 16.0 - i % 2 * 9
		outline.append(Vector2.UP.rotated(TAU * i / 10) * radius)
	if not is_rock:
		draw_circle(Vector2.ZERO, 22, Color(GOLD, 0.12))
	draw_colored_polygon(outline, STONE if is_rock else GOLD)
	if is_rock:
		draw_circle(Vector2(4, -3), 4, STONE.darkened(0.25))
