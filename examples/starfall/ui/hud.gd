extends CanvasLayer


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("pause") and not %GameOver.visible:
		toggle_pause()


func show_state(score: int, lives: int) -> void:
	%Score.text = tr("SCORE") % score
	%Lives.text = tr("LIVES") % lives


func show_game_over(is_record: bool) -> void:
	get_tree().paused = true
	%Record.visible = is_record
	%GameOver.show()
	%Again.grab_focus()


func toggle_pause() -> void:
	get_tree().paused = not get_tree().paused
	%Pause.visible = get_tree().paused
	if %Pause.visible:
		%Resume.grab_focus()


func _on_again() -> void:
	get_tree().paused = false
	get_tree().reload_current_scene()


func _on_leave() -> void:
	get_tree().paused = false
	get_tree().change_scene_to_file("res://ui/menu.tscn")
