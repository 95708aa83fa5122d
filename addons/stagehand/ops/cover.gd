extends RefCounted
## The operation that reads an instrumented game's counters while it runs.

const Cover := preload("../shims/cover.gd")


static func read(_args: Dictionary) -> Dictionary:
	return { "code": "ok", "value": PackedInt64Array(Cover.hits) }
