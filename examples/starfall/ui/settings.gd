extends Control


func _ready() -> void:
	%PlayerName.text = Save.player_name
	%Volume.value = Save.volume
	%Difficulty.selected = int(Save.stormy)
	%Shake.button_pressed = Save.shake
	%Volume.grab_focus()


func _on_back() -> void:
	Save.player_name = %PlayerName.text
	Save.volume = %Volume.value
	Save.stormy = %Difficulty.selected == 1
	Save.shake = %Shake.button_pressed
	Save.write()
	get_tree().change_scene_to_file("res://ui/menu.tscn")
