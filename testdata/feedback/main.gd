extends ColorRect

var heard: Array[String] = []
var paused: bool:
	get:
		return get_tree().paused


func _input(event: InputEvent) -> void:
	if event is InputEventKey and event.pressed and not event.keycode in [KEY_CTRL, KEY_SHIFT]:
		heard.append(OS.get_keycode_string(event.keycode))
