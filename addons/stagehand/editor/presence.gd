@tool
extends RefCounted
## Keeps the files by which Go's internal/editors finds this editor.

const FORMAT: int = 1

var _tree := Engine.get_main_loop() as SceneTree
var _scenes := PackedStringArray()
var _path: String = EditorInterface.get_editor_paths().get_project_settings_dir().get_base_dir().path_join(
		"stagehand_editors/%d.json" % OS.get_process_id())


func _init() -> void:
	_tree.process_frame.connect(update)


## Returns a folder for this editor that only its user can read, or "".
static func private_folder() -> String:
	var cache: String = OS.get_environment("STAGEHAND_CACHE")
	var all: String = (cache if cache else OS.get_cache_dir().path_join("stagehand")).replace("\\", "/").simplify_path().path_join("editors")
	if not all.is_absolute_path() or DirAccess.make_dir_recursive_absolute(all) != OK:
		return ""
	if OS.get_name() != "Windows" and FileAccess.set_unix_permissions(all,
			FileAccess.UNIX_READ_OWNER | FileAccess.UNIX_WRITE_OWNER | FileAccess.UNIX_EXECUTE_OWNER) != OK:
		return ""
	return all.path_join(str(OS.get_process_id()))


## No signal tells of every change to the open scenes, such as a new name.
func update() -> void:
	var open: PackedStringArray = EditorInterface.get_open_scenes()
	if open != _scenes:
		_scenes = open
		_write(_path, { "scenes": Array(open).filter(func(path: String) -> bool: return path != "") })


## [param door] has the port and the token.
func announce(door: Dictionary) -> bool:
	var folder: String = private_folder()
	return folder != "" and _write(folder + ".json", door)


func withdraw() -> void:
	var folder: String = private_folder()
	if folder != "":
		DirAccess.remove_absolute(folder + ".json")
		_remove(folder)


func leave() -> void:
	_tree.process_frame.disconnect(update)
	DirAccess.remove_absolute(_path)


func _write(path: String, facts: Dictionary) -> bool:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var file: FileAccess = FileAccess.open(path + ".draft", FileAccess.WRITE)
	if file == null:
		return false
	file.store_string(JSON.stringify(facts.merged({
		"format": FORMAT, "pid": OS.get_process_id(), "started": _started(), "project": ProjectSettings.globalize_path("res://").simplify_path(),
	})))
	file.close()
	return DirAccess.rename_absolute(path + ".draft", path) == OK


## Returns when this process started, by which Go tells it from a later one with its id. Only Linux says.
func _started() -> String:
	const START_TIME: int = 19
	var stat: FileAccess = FileAccess.open("/proc/self/stat", FileAccess.READ)
	return stat.get_line().rsplit(") ", true, 1)[-1].get_slice(" ", START_TIME) if stat else ""


func _remove(folder: String) -> void:
	if not DirAccess.dir_exists_absolute(folder):
		return
	for name: String in DirAccess.get_directories_at(folder):
		_remove(folder.path_join(name))
	for name: String in DirAccess.get_files_at(folder):
		DirAccess.remove_absolute(folder.path_join(name))
	DirAccess.remove_absolute(folder)
