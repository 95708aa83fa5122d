@tool
extends RefCounted
## One person's choices for one project. They hold the token, so they are kept outside the project.

const FORMAT: int = 1
const DEFAULTS: Dictionary = { "enabled": false, "editor": false, "port": 26700, "token": "", "unsafe": false, "remote": false, "program": "" }

var _file := ConfigFile.new()
var _path: String = EditorInterface.get_editor_paths().get_data_dir().path_join(
		"stagehand/%s.cfg" % ProjectSettings.globalize_path("res://").sha256_text().left(24))


func _init() -> void:
	if FileAccess.file_exists(_path):
		_file.load(_path)


func value(key: String) -> Variant:
	var stored: Variant = _file.get_value("stagehand", key, DEFAULTS[key])
	return stored if typeof(stored) == typeof(DEFAULTS[key]) else DEFAULTS[key]


## The key comes last, so that it can be bound to a control's signal.
func store(new_value: Variant, key: String) -> void:
	_file.set_value("stagehand", "format", FORMAT)
	_file.set_value("stagehand", key, type_convert(new_value, typeof(DEFAULTS[key])))
	DirAccess.make_dir_recursive_absolute(_path.get_base_dir())
	if OS.get_name() != "Windows":
		FileAccess.set_unix_permissions(_path.get_base_dir(),
				FileAccess.UNIX_READ_OWNER | FileAccess.UNIX_WRITE_OWNER | FileAccess.UNIX_EXECUTE_OWNER)
	var error: Error = _file.save(_path)
	if error != OK:
		push_error("Stagehand cannot save %s: %s" % [_path, error_string(error)])


func token() -> String:
	if value("token") == "":
		store(Crypto.new().generate_random_bytes(32).hex_encode(), "token")
	return value("token")


## What a game needs in its environment. Opt-ins are also turned off, in case the editor inherited one.
func environment() -> Dictionary:
	return {
		"STAGEHAND_ENABLED": "1",
		"STAGEHAND_AUTH_TOKEN": token(),
		"STAGEHAND_PORT": str(value("port")),
		"STAGEHAND_ALLOW_UNSAFE": "1" if value("unsafe") else "0",
		"STAGEHAND_ALLOW_REMOTE": "1" if value("remote") else "0",
		"STAGEHAND_BIND_ADDRESS": "0.0.0.0" if value("remote") else "127.0.0.1",
		# A person is playing it, so it must outlast the agent's visit.
		"STAGEHAND_QUIT_ON_DISCONNECT": "0",
	}


## The path of godot-stagehand. A desktop client often has a shorter PATH than a shell.
func program() -> String:
	if value("program") != "":
		return value("program")
	var is_windows: bool = OS.get_name() == "Windows"
	var folders: PackedStringArray = OS.get_environment("PATH").split(";" if is_windows else ":", false)
	folders.append(OS.get_environment("USERPROFILE" if is_windows else "HOME").path_join("go/bin"))
	for folder: String in folders:
		var path: String = folder.path_join("godot-stagehand.exe" if is_windows else "godot-stagehand")
		if path.is_absolute_path() and FileAccess.file_exists(path):
			return path
	return "godot-stagehand"
