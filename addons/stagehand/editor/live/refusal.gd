extends RefCounted
## Why the current job cannot go on. Go's editor package words each code.

const Journal := preload("../../core/journal.gd")

static var first := {}


## Returns null, for the caller to return.
static func raise(code: String, detail: String = "", names: Variant = [], facts: Dictionary = {}) -> Variant:
	if first.is_empty():
		first = { "code": code, "detail": detail, "names": Array(names).map(func(name: Variant) -> String: return str(name)), "value": facts }
	return null


## Returns the errors that the engine logs during [param work], and keeps them out of the journal.
## Those of the project's own scripts go there as always.
static func errors_of(work: Callable) -> PackedStringArray:
	var outer := Journal.asker
	var inbox := Journal.Inbox.new()
	Journal.asker = inbox
	work.call()
	Journal.asker = outer
	var texts: PackedStringArray = []
	for error: Dictionary in inbox.errors.values():
		if error.file.begins_with("res://"):
			Journal.add_error(error.text, error.file, error.line, error.script)
		else:
			texts.append("line %d: %s" % [error.line, error.text] if error.file.begins_with("gdscript://") else error.text)
	return texts


## Makes the first such error the reason.
static func unless_clean(work: Callable, code: String = "engine_error") -> void:
	var errors := errors_of(work)
	if errors:
		raise(code, errors[0])
