extends RefCounted
## Plays a scene from the editor, and copies what it prints to the journal.

const Loader := preload("../../core/loader.gd")
const Journal := preload("../../core/journal.gd")
const Paths := preload("paths.gd")
const Refusal := preload("refusal.gd")

const AUTO_SAVE := "run/auto_save/save_before_running"
const RUN_ARGS := "editor/run/main_run_args"


## It plays the files as they are: the editor would first save every scene.
static func start(args: Dictionary) -> Variant:
	var name: String = args.path if args.path else ProjectSettings.get_setting("application/run/main_scene")
	var path: String = Paths.existing(name, Paths.SCENES) if name else ""
	if path.is_empty():
		return Refusal.raise("no_main_scene")
	if EditorInterface.is_playing_scene():
		return Refusal.raise("playing", EditorInterface.get_playing_scene())
	for debugger: Node in EditorInterface.get_base_control().find_children("*", "ScriptEditorDebugger", true, false):
		if debugger.has_signal(&"debug_data") and not debugger.is_connected(&"debug_data", _on_message):
			debugger.connect(&"debug_data", _on_message)
	var settings := EditorInterface.get_editor_settings()
	var saves: bool = settings.get_setting(AUTO_SAVE)
	var own_args: String = ProjectSettings.get_setting(RUN_ARGS)
	settings.set_setting(AUTO_SAVE, false)
	_set_run_args(_for_launched(own_args) if Loader.was_launched() else own_args)
	EditorInterface.play_custom_scene(path)
	_set_run_args(own_args)
	settings.set_setting(AUTO_SAVE, saves)
	return path if EditorInterface.is_playing_scene() else Refusal.raise("cannot_play", path)


static func stop(_args: Dictionary) -> Variant:
	var was_playing := EditorInterface.is_playing_scene()
	EditorInterface.stop_playing_scene()
	return was_playing


## A launched editor's game is as quiet and as hidden as the editor, and ends with it.
static func _for_launched(own_args: String) -> String:
	const COMMAND := "%command%"
	var ours := COMMAND + " --audio-driver Dummy" + (" --headless" if DisplayServer.get_name() == "headless" else "")
	if OS.get_name() == "Linux" and ProjectSettings.get_setting("application/run/main_loop_type") in ["", "SceneTree"]:
		OS.set_environment("STAGEHAND_EDITOR_PID", str(OS.get_process_id()))
		ours += " --script " + Loader.config.agent.path_join("editor/live/played.gd").replace(" ", "%20")
	return own_args.replace(COMMAND, ours) if COMMAND in own_args else ours + " " + own_args


static func _set_run_args(line: String) -> void:
	if ProjectSettings.get_setting(RUN_ARGS) != line:
		ProjectSettings.set_setting(RUN_ARGS, line)
		# The editor keeps a copy, which it would refresh only after this frame.
		ProjectSettings.settings_changed.emit()


static func _on_message(message: String, data: Array) -> void:
	if message == "output" and data:
		for line: String in data[0]:
			Journal.add_line("game: " + line.trim_suffix("\n"))
	elif message == "error" and data.size() > 9:
		Journal.add_line("game: %s: %s:%d: %s" % ["WARNING" if data[9] else "ERROR", data[4], data[6], data[8] if data[8] else data[7]])
	elif message == "debug_enter" and data.size() > 1:
		Journal.add_line("game: stopped in the debugger: %s" % data[1])
