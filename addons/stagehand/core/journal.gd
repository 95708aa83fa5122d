extends RefCounted
## Collects the game's errors and printed lines until the next reply takes them to Go.
##
## Before Godot 4.5 there is no Logger. The journal then stays empty, and Go reads the
## engine's output up to a mark that is printed with each reply.

const Loader := preload("loader.gd")

const MARK := "--stagehand-mark--"
## The most that one reply carries. Equal errors count once.
const MAX_ERRORS := 1000
const MAX_LINES := 10000
const MAX_TEXT := 4000

static var has_errors := false
static var line_count := 0
static var _logger: Object
## The engine logs on whichever thread it happens to be on.
static var _mutex := Mutex.new()
static var _errors := {}
static var _lines: Array[Dictionary] = []


static func start() -> void:
	if Loader.config.logger:
		_logger = Loader.module("core/logger").new(add_error, add_line)
		OS.call(&"add_logger", _logger)
	else:
		printerr(MARK)


static func stop() -> void:
	if _logger:
		OS.call(&"remove_logger", _logger)
		_logger = null


static func is_listening() -> bool:
	return _logger != null


static func add_error(text: String, file: String, line: int, is_script: bool) -> void:
	_mutex.lock()
	if _errors.size() >= MAX_ERRORS and not _errors.has([text, file, line]):
		text = "more than %d different errors at once" % MAX_ERRORS
		file = ""
		line = 0
	var error: Dictionary = _errors.get_or_add([text, file, line], {
		"text": text.left(MAX_TEXT), "file": file, "line": line, "script": is_script,
		"frame": Engine.get_process_frames() + 1, "count": 0,
	})
	error.count += 1
	has_errors = true
	_mutex.unlock()


static func add_line(text: String) -> void:
	_mutex.lock()
	if _lines.size() >= 2 * MAX_LINES:
		_lines = _lines.slice(MAX_LINES)
	_lines.append({ "text": text.left(MAX_TEXT), "frame": Engine.get_process_frames() + 1 })
	line_count += 1
	_mutex.unlock()


static func take_errors() -> Array:
	if not has_errors:
		return []
	_mutex.lock()
	_name_shaders()
	var taken := _errors.values()
	_errors = {}
	has_errors = false
	_mutex.unlock()
	return taken


## A headless engine does not say in which shader it found an error, so each one that is
## loaded is compiled again, to see which gives that error.
static func _name_shaders() -> void:
	var nameless := _errors.keys().filter(func(key: Array) -> bool: return key[1] == "shader")
	if nameless.is_empty():
		return
	var errors := _errors
	for path: String in _shaders_in("res://"):
		if ResourceLoader.has_cached(path):
			_errors = {}
			var copy := Shader.new()
			copy.code = load(path).code
			copy.get_rid()
			for key: Array in nameless:
				if _errors.has(key):
					errors[key].file = path
	_errors = errors


static func _shaders_in(folder: String) -> Array[String]:
	var found: Array[String] = []
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gdshader":
			found.append(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		found.append_array(_shaders_in(folder.path_join(inner)))
	return found


static func take_lines() -> Array[Dictionary]:
	if not _logger:
		printerr(MARK)
	_mutex.lock()
	var taken := _lines
	_lines = []
	_mutex.unlock()
	return taken
