extends RefCounted
## Compiles the agent's scripts when they are first needed, which keeps a launch short.
##
## Like boot.gd, this file is compiled under the project's own warning settings.

const WARNINGS: String = "debug/gdscript/warnings/enable"

## The settings that Go passed to this run, or else those of an attached game.
static var config: Dictionary = _read_config()
static var _modules: Dictionary = {}


## Returns the script with this name, such as "ops/nodes".
static func module(name: String) -> GDScript:
	if not _modules.has(name):
		var folder: String = config["agent"]
		_modules[name] = leniently(func() -> Resource: return load(folder.path_join(name + ".gd")))
	return _modules[name]


## Whether Go started this process, and is its one client. A launched editor is "attached" all the
## same, as it keeps its own clock, drawing and pointer.
static func was_launched() -> bool:
	return config.has("port")


## Calls [param compile] with warnings off, if the project treats some as errors.
static func leniently(compile: Callable) -> Variant:
	if not config["strict"]:
		return compile.call()
	var enabled: Variant = ProjectSettings.get_setting(WARNINGS)
	_set_warnings(false)
	var result: Variant = compile.call()
	_set_warnings(enabled)
	return result


static func _set_warnings(enabled: Variant) -> void:
	ProjectSettings.set_setting(WARNINGS, enabled)
	# From 4.6 on, the parser reads its settings only on this signal.
	ProjectSettings.settings_changed.emit()


static func _read_config() -> Dictionary:
	var encoded: String = OS.get_environment("STAGEHAND_AGENT")
	if encoded.is_empty():
		return _attached_config()
	OS.unset_environment("STAGEHAND_AGENT_DIR")
	# It holds the token, which the game and its child processes need not see.
	OS.unset_environment("STAGEHAND_AGENT")
	return Marshalls.base64_to_variant(encoded)


static func _attached_config() -> Dictionary:
	var strict: bool = false
	for setting: Dictionary in ProjectSettings.get_property_list():
		var name: String = setting["name"]
		strict = strict or name.begins_with("debug/gdscript/warnings/") and is_same(ProjectSettings.get_setting(name), 2)
	return {
		"attached": true, "agent": "res://addons/stagehand", "strict": strict, "logger": ClassDB.class_exists(&"Logger"),
		"unsafe": OS.get_environment("STAGEHAND_ALLOW_UNSAFE") == "1", "rewritten": false, "lockstep": false,
		"desktop": true, "show": false, "draw_all": true, "hooks_drawing": false, "csharp": false,
		"date": Time.get_unix_time_from_system(), "zone": 0, "size": Vector2i(_window_side("width"), _window_side("height")),
	}


static func _window_side(side: String) -> int:
	var override: int = ProjectSettings.get_setting_with_override("display/window/size/window_%s_override" % side)
	var viewport: int = ProjectSettings.get_setting_with_override("display/window/size/viewport_" + side)
	return override if override > 0 else viewport
