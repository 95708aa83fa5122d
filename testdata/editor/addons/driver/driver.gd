@tool
extends EditorPlugin

var _toolbar: Control


func _ready() -> void:
	if not OS.has_environment("DRIVER_PORT"):
		return
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await _until(func() -> bool: return not EditorInterface.get_resource_filesystem().is_scanning())
	_toolbar = EditorInterface.get_base_control().find_child("Stagehand", true, false)
	EditorInterface.play_main_scene()
	await _until(func() -> bool: return not EditorInterface.is_playing_scene())

	_named("Note").pressed.emit()
	_toolbar.find_children("*", "TextEdit", true, false)[0].text = "Look\u0001 here"
	_button("Queue").pressed.emit()
	await _until(func() -> bool: return _toolbar.find_children("*", "Window", false, false).is_empty())

	_named("Setup").pressed.emit()
	_toolbar.find_children("*", "SpinBox", true, false)[0].value = OS.get_environment("DRIVER_PORT").to_int()
	print("off: ", await _test())
	_button("Allow unsafe").button_pressed = true
	_button("Stagehand").button_pressed = true
	EditorInterface.play_main_scene()
	print("token: ", _named("Token").text)
	await _until(func() -> bool: return FileAccess.file_exists("res://.connected"))
	print("on: ", await _test())
	print("left in the environment: ", OS.has_environment("STAGEHAND_AUTH_TOKEN"))
	_button("Renew").pressed.emit()
	print("renewed: ", await _test())
	EditorInterface.stop_playing_scene()
	get_tree().quit()


func _until(holds: Callable) -> void:
	await get_tree().process_frame
	while not holds.call():
		await get_tree().process_frame


func _named(node_name: String) -> Node:
	return _toolbar.find_child(node_name, true, false)


func _button(text: String) -> Button:
	return _toolbar.find_children("*", "Button", true, false).filter(func(b: Button) -> bool: return b.text.begins_with(text))[0]


func _test() -> String:
	_button("Test Connection").pressed.emit()
	await _until(func() -> bool: return _named("Verdict").text != "Connecting...")
	return _named("Verdict").text
