extends Node2D

const SPEED := 360.0


func _physics_process(delta: float) -> void:
	var steering := Input.get_axis("move_left", "move_right")
	position.x = clampf(position.x + steering * SPEED * delta, 40, 680)
	rotation = lerpf(rotation, steering * 0.12, 0.2)


func _draw() -> void:
	draw_colored_polygon([Vector2(3, -52), Vector2(34, -4), Vector2(3, -4)], Color(0.96, 0.94, 0.88))
	draw_colored_polygon([Vector2(-3, -38), Vector2(-3, -4), Vector2(-24, -4)], Color(0.8, 0.8, 0.88))
	draw_colored_polygon([Vector2(-42, 0), Vector2(42, 0), Vector2(28, 18), Vector2(-28, 18)], Color(0.9, 0.42, 0.36))
