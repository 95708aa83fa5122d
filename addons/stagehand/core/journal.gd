extends RefCounted
## Collects the game's errors and printed lines until each client's next reply takes them to Go.
##
## Before Godot 4.5 there is no Logger. The journal then stays empty, and Go reads the
## engine's output up to a mark that is printed with each reply.

const Loader := preload("loader.gd")

const MARK := "--stagehand-mark--"
## The most that one reply carries. Equal errors count once.
const MAX_ERRORS := 1000
const MAX_LINES := 10000
const MAX_TEXT := 4000
## What a new client of an attached game is told of the time before it came.
const PAST_ERRORS := 50
const PAST_LINES := 500

static var line_count := 0
## The inbox of the client whose request is running. Errors in its expressions are its alone.
static var asker: Inbox
static var _logger: Object
## The engine logs on whichever thread it happens to be on.
static var _mutex := Mutex.new()
static var _inboxes: Array[Inbox] = []
## The latest entries of an attached game, for the clients that are still to come.
static var _history := Inbox.new()


## What one client has yet to be told.
class Inbox:
	var has_errors := false
	var errors := {}
	var lines: Array[Dictionary] = []

	func add_error(text: String, file: String, line: int, is_script: bool) -> void:
		if errors.size() >= MAX_ERRORS and not errors.has([text, file, line]):
			text = "more than %d different errors at once" % MAX_ERRORS
			file = ""
			line = 0
		var error: Dictionary = errors.get_or_add([text, file, line], {
			"text": text, "file": file, "line": line, "script": is_script,
			"frame": Engine.get_process_frames() + 1, "count": 0,
		})
		error.count += 1
		has_errors = true

	func add_line(entry: Dictionary, most: int) -> void:
		if lines.size() >= 2 * most:
			lines = lines.slice(most)
		lines.append(entry)


static func start() -> void:
	if Loader.config.logger:
		_logger = Loader.module("core/logger").new(add_error, add_line)
		OS.call(&"add_logger", _logger)
	elif Loader.was_launched():
		printerr(MARK)


static func stop() -> void:
	if _logger:
		OS.call(&"remove_logger", _logger)
		_logger = null


static func is_listening() -> bool:
	return _logger != null


## Returns a new inbox, which starts with the history.
static func open() -> Inbox:
	var inbox := Inbox.new()
	_mutex.lock()
	inbox.errors = _history.errors.duplicate(true)
	inbox.lines = _history.lines.duplicate()
	inbox.has_errors = not inbox.errors.is_empty()
	_inboxes.append(inbox)
	_mutex.unlock()
	return inbox


static func close(inbox: Inbox) -> void:
	_mutex.lock()
	_inboxes.erase(inbox)
	_mutex.unlock()


static func add_error(text: String, file: String, line: int, is_script: bool) -> void:
	text = text.left(MAX_TEXT)
	_mutex.lock()
	if asker and (file.begins_with("gdscript://") or asker not in _inboxes):
		asker.add_error(text, file, line, is_script)
	else:
		for inbox: Inbox in _inboxes:
			inbox.add_error(text, file, line, is_script)
		if Loader.config.attached:
			_history.add_error(text, file, line, is_script)
			if _history.errors.size() > PAST_ERRORS:
				_history.errors.erase(_history.errors.keys()[0])
	_mutex.unlock()


static func add_line(text: String) -> void:
	var entry := { "text": text.left(MAX_TEXT), "frame": Engine.get_process_frames() + 1 }
	_mutex.lock()
	for inbox: Inbox in _inboxes:
		inbox.add_line(entry, MAX_LINES)
	if Loader.config.attached:
		_history.add_line(entry, PAST_LINES)
	line_count += 1
	_mutex.unlock()


static func take_errors(inbox: Inbox) -> Array:
	if not inbox.has_errors:
		return []
	_mutex.lock()
	_name_shaders(inbox.errors)
	var taken := inbox.errors.values()
	inbox.errors = {}
	inbox.has_errors = false
	_mutex.unlock()
	return taken


## A headless engine does not say in which shader it found an error, so each one that is
## loaded is compiled again, to see which gives that error.
static func _name_shaders(errors: Dictionary) -> void:
	var nameless := errors.keys().filter(func(key: Array) -> bool: return key[1] == "shader")
	if nameless.is_empty():
		return
	for path: String in _shaders_in("res://"):
		if ResourceLoader.has_cached(path):
			# An inbox that is not a client's gets all the errors, and keeps them from the others.
			asker = Inbox.new()
			var copy := Shader.new()
			copy.code = load(path).code
			copy.get_rid()
			for key: Array in nameless:
				if asker.errors.has(key):
					errors[key].file = path
	asker = null


static func _shaders_in(folder: String) -> Array[String]:
	var found: Array[String] = []
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gdshader":
			found.append(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		found.append_array(_shaders_in(folder.path_join(inner)))
	return found


static func take_lines(inbox: Inbox) -> Array[Dictionary]:
	if not _logger and Loader.was_launched():
		printerr(MARK)
	_mutex.lock()
	var taken := inbox.lines
	inbox.lines = []
	_mutex.unlock()
	return taken
