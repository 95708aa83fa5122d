extends Control


func _ready() -> void:
	%Best.text = tr("BEST") % [Save.best, Save.best_name] if Save.best > 0 else "NO_BEST"
	%Play.grab_focus()


func _on_play() -> void:
	get_tree().change_scene_to_file("res://world/level.tscn")


func _on_settings() -> void:
	get_tree().change_scene_to_file("res://ui/settings.tscn")


func _on_quit() -> void:
	get_tree().quit()
