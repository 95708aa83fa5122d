extends Node2D

signal star_caught(score: int)

const Faller := preload("faller.gd")
const REACH := 44.0

var score := 0
var lives := 3


func _ready() -> void:
	randomize()
	$HUD.show_state(score, lives)


func _physics_process(_delta: float) -> void:
	for faller: Faller in get_tree().get_nodes_in_group("fallers"):
		if faller.position.distance_to($Boat.position) < REACH:
			faller.queue_free()
			_collide(faller)


func drop(is_rock: bool, x: float) -> void:
	var faller := Faller.new()
	faller.is_rock = is_rock
	faller.position = Vector2(x, -20)
	faller.speed = randf_range(140, 200) * (1.6 if Save.stormy else 1.0)
	add_child(faller)


func _collide(faller: Faller) -> void:
	if faller.is_rock:
		lives -= 1
		if Save.shake:
			create_tween().tween_property(self, "position:y", 0.0, 0.2).from(8.0)
	else:
		score += 1
		star_caught.emit(score)
	$HUD.show_state(score, lives)
	if lives == 0:
		$HUD.show_game_over(Save.submit(score))


func _on_spawn() -> void:
	drop(randf() < (0.6 if Save.stormy else 0.35), randf_range(40, 680))
