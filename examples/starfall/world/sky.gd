extends Node2D
## The night sky, the islands and the sea.

const ZENITH := Color(0.04, 0.04, 0.15)
const HORIZON := Color(0.36, 0.22, 0.46)


func _draw() -> void:
	_draw_band(-10, 420, ZENITH, HORIZON)
	for i: int in 70:
		var at := Vector2(i * i * 37 % 720, i * 131 % 340)
		draw_circle(at, 0.8 + i % 3 * 0.4, Color(1, 1, 1, 0.25 + i % 4 * 0.15))
	for ring: int in 4:
		draw_circle(Vector2(610, 100), 34 + ring * 10, Color(1, 0.97, 0.86, 0.05 if ring else 1.0))
	for layer: int in 2:
		var ridge := PackedVector2Array([Vector2(720, 421), Vector2(0, 421)])
		for x: int in range(0, 721, 12):
			ridge.append(Vector2(x, 360 + layer * 28 + sin(x * 0.011 + layer * 2) * 20 + sin(x * 0.031) * 7))
		draw_colored_polygon(ridge, HORIZON.lerp(ZENITH, 0.45 + layer * 0.25))
	_draw_band(420, 490, Color(0.14, 0.2, 0.42), ZENITH)


func _draw_band(top: float, bottom: float, upper: Color, lower: Color) -> void:
	draw_polygon([Vector2(0, top), Vector2(720, top), Vector2(720, bottom), Vector2(0, bottom)], [upper, upper, lower, lower])
