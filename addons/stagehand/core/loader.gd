extends RefCounted
## Compiles the agent's scripts when they are first needed, which keeps a launch short.
##
## Like boot.gd, this file is compiled under the project's own warning settings.

const WARNINGS: String = "debug/gdscript/warnings/enable"

## The settings that Go passed to this run.
static var config: Dictionary = _read_config()
static var _modules: Dictionary = {}


## Returns the script with this name, such as "ops/nodes".
static func module(name: String) -> GDScript:
	if not _modules.has(name):
		var folder: String = config["agent"]
		_modules[name] = leniently(func() -> Resource: return load(folder.path_join(name + ".gd")))
	return _modules[name]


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
	# It holds the token, which the game and its child processes need not see.
	OS.unset_environment("STAGEHAND_AGENT")
	return Marshalls.base64_to_variant(encoded)
