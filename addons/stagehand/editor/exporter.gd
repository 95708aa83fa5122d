@tool
extends EditorExportPlugin
## Keeps the addon whole in an export.
##
## The agent loads its scripts by name, which an export of selected resources cannot see.
## So they follow the autoload: a preset that excludes it gets nothing added.

const FOLDER: String = "res://addons/stagehand"
const AUTOLOAD_SCRIPT: String = FOLDER + "/autoload/stagehand_server.gd"
const EDITOR_FOLDER: String = FOLDER + "/editor"

var _exported: Dictionary = {}


## Plugins run in the order of their names, and this one must come before "GDScript".
func _get_name() -> String:
	return "Addon: Stagehand"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	_exported.clear()


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path.begins_with(EDITOR_FOLDER + "/") or _exported.has(path):
		skip()
	elif path.begins_with(FOLDER + "/"):
		_exported[path] = true
		if path == AUTOLOAD_SCRIPT:
			_add_scripts(FOLDER)


func _add_scripts(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		var path: String = folder.path_join(file)
		if path.get_extension() == "gd" and not _exported.has(path):
			_exported[path] = true
			add_file(path, FileAccess.get_file_as_bytes(path), false)
	for child: String in DirAccess.get_directories_at(folder):
		if not child.begins_with(".") and folder.path_join(child) != EDITOR_FOLDER:
			_add_scripts(folder.path_join(child))
