extends Logger
## Passes what the engine logs to the journal. It needs Godot 4.5.

const Loader := preload("loader.gd")

var _on_error: Callable
var _on_line: Callable


func _init(on_error: Callable, on_line: Callable) -> void:
	_on_error = on_error
	_on_line = on_line


func _log_message(message: String, _error: bool) -> void:
	_on_line.call(message.trim_suffix("\n"))


func _log_error(
		_function: String,
		file: String,
		line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		error_type: int,
		script_backtraces: Array[ScriptBacktrace]
) -> void:
	var text := rationale if rationale else code
	if error_type == ERROR_TYPE_WARNING:
		_on_line.call("WARNING: " + text)
		return
	if not _is_script(file) and error_type != ERROR_TYPE_SHADER:
		for trace: ScriptBacktrace in script_backtraces:
			for i: int in trace.get_frame_count():
				if _is_script(trace.get_frame_file(i)) and not _is_script(file):
					file = trace.get_frame_file(i)
					line = trace.get_frame_line(i)
	if error_type == ERROR_TYPE_SHADER and file.is_empty():
		file = "shader"
	_on_error.call(text, file, line, error_type == ERROR_TYPE_SCRIPT)


## The game's scripts and compiled expressions have a scheme; C++ files do not.
func _is_script(file: String) -> bool:
	return file.contains("://") and not file.begins_with(Loader.config.agent + "/")
