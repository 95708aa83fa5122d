extends RefCounted
## What a file would hold of an object: a copy of it, the way back to that, and its revision.

const Paths := preload("paths.gd")
const Tiles := preload("tiles.gd")

## The parts of a packed scene that say what is in it.
const CONTENT: Array[String] = ["names", "variants", "nodes", "conns", "node_paths", "editable_instances", "base_scene"]

## The resources of files that have unsaved edits, which would be lost if nothing held them.
static var _unsaved := {}


static func of(object: Object) -> Dictionary:
	if object is TileMapLayer: # Until then, it stores the cells that were erased.
		object.update_internals()
	var state := {}
	for property: Dictionary in object.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			state[property.name] = _copy(object.get(property.name))
	return state


## Takes [param object] to [param state] from [param other]. What is the same in both is left as
## it is now, unless a setter disturbs it.
static func restore(object: Object, state: Dictionary, other: Dictionary) -> void:
	var wanted := of(object)
	for name: String in other:
		if not state.has(name):
			wanted.erase(name)
	for name: String in state:
		if not other.has(name) or not _is_equal(state[name], other[name]):
			wanted[name] = state[name]
	var ordered := {}
	for name: String in state.keys() + wanted.keys():
		if wanted.has(name):
			ordered[name] = wanted[name]
	var gone := other.keys().filter(func(name: String) -> bool: return not state.has(name))
	gone.reverse()
	for name: String in gone:
		_drop(object, name)
	var left := of(object) if gone and object is Resource and not _is_of_tiles(object) and object.has_method(&"reset_state") else {}
	if gone.any(func(name: String) -> bool: return left.has(name)):
		# Tracks and the like can be added through properties, and not removed.
		object.call(&"reset_state")
	for attempt: int in 2:
		var now := of(object)
		for name: String in ordered:
			if not now.has(name) or not _is_equal(object.get(name), ordered[name]):
				object.set(name, _copy(ordered[name]))
	object.notify_property_list_changed()
	var reached := of(object)
	for name: String in state.keys() + gone:
		if not _is_equal(state.get(name), other.get(name)) and not _is_equal(reached.get(name), state.get(name)):
			push_error("Stagehand could not restore %s of a %s" % [name, object.get_class()])
			return


static func mark_unsaved(resource: Resource) -> void:
	_unsaved[resource.resource_path] = resource
	if EditorInterface.has_method(&"set_object_edited"):
		EditorInterface.call(&"set_object_edited", resource, true)


static func mark_saved(path: String) -> void:
	_unsaved.erase(path)


static func unsaved() -> Array:
	if EditorInterface.has_method(&"is_object_edited"):
		for path: String in _unsaved.keys():
			if not EditorInterface.call(&"is_object_edited", _unsaved[path]):
				_unsaved.erase(path)
	return _unsaved.keys()


## A SHA-256 of a packed scene or of a resource, with the .tres files and built-in resources in it.
static func revision(resource: Resource) -> String:
	var content: Variant = of(resource)
	if resource is PackedScene:
		content = CONTENT.map(func(part: String) -> Variant: return content._bundled.get(part))
	return _digest(_plain(content, {}, true))


## The same without the other files that it uses.
static func own_revision(resource: Resource) -> String:
	return _digest(_plain(of(resource), {}, false))


static func _digest(plain: Variant) -> String:
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	hashing.update(var_to_bytes(plain))
	return hashing.finish().hex_encode()


static func _plain(value: Variant, seen: Dictionary, with_files: bool) -> Variant:
	if value is Array:
		return value.map(func(item: Variant) -> Variant: return _plain(item, seen, with_files))
	if value is Dictionary:
		return [_plain(value.keys(), seen, with_files), _plain(value.values(), seen, with_files)]
	if typeof(value) != TYPE_OBJECT:
		return value
	if not is_instance_valid(value) or not value is Resource:
		return null
	var file: String = "" if "::" in value.resource_path else value.resource_path
	if file and not (with_files and Paths.extension_of(file) in ["tres", "res", "gdshader"]):
		return file
	if seen.has(value):
		return seen[value]
	seen[value] = seen.size()
	return [file, value.get_class(), _plain(of(value), seen, with_files)]


static func _drop(object: Object, name: String) -> void:
	if name.begins_with("metadata/"):
		object.remove_meta(name.trim_prefix("metadata/"))
	elif name.begins_with("theme_override_") or name.begins_with("instance_shader_parameters/"):
		object.set(name, null)
	elif object is AnimationMixer and name.begins_with("libraries/"):
		object.remove_animation_library(name.trim_prefix("libraries/"))
	elif _is_of_tiles(object):
		Tiles.drop(object, name)


## Resetting one of these would part it from its sources or from its set.
static func _is_of_tiles(object: Object) -> bool:
	return object is TileSet or object is TileSetSource


static func _copy(value: Variant) -> Variant:
	if value is Array or value is Dictionary:
		return value.duplicate(true)
	return value.duplicate() if typeof(value) > TYPE_ARRAY else value


static func _is_equal(a: Variant, b: Variant) -> bool:
	return typeof(a) == typeof(b) and a == b
