extends RefCounted
## The operations of an editor. Its work is done in editor/live, which an export does not have.

const Loader := preload("../core/loader.gd")


static func begin(args: Dictionary) -> Dictionary:
	return _jobs().begin(args) if Engine.is_editor_hint() else { "code": "no_operation", "detail": "editor.begin" }


static func outcome(_args: Dictionary) -> Dictionary:
	return _jobs().outcome() if Engine.is_editor_hint() else { "code": "no_operation", "detail": "editor.outcome" }


static func _jobs() -> GDScript:
	return Loader.module("editor/live/jobs")
