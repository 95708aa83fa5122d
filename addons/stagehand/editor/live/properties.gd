extends RefCounted
## Reads and sets properties by name. A colon leads into a resource or a vector, as in "shape:size:x".

const Coercion := preload("../../core/coercion.gd")
const Change := preload("change.gd")
const Paths := preload("paths.gd")
const Refusal := preload("refusal.gd")
const Syntax := preload("syntax.gd")
const Targets := preload("targets.gd")

const HEADINGS := PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP
## These have edits of their own, or would break the scene.
const RESERVED: Array[String] = ["name", "owner", "scene_file_path", "resource_path"]


## Maps each name to its declaration, in the engine's order.
static func declared_in(object: Object) -> Dictionary:
	var all := {}
	for property: Dictionary in object.get_property_list():
		if not property.usage & HEADINGS:
			all[property.name] = property
	return all


## Returns [the object that has the property, its name there]. A name may itself have a colon.
static func locate(object: Object, path: String) -> Array:
	var declared := declared_in(object) if ":" in path else {}
	var colon := -1 if declared.has(path) else path.find(":")
	while colon >= 0:
		var inner: Variant = object.get(path.left(colon)) if declared.has(path.left(colon)) else null
		if inner is Resource:
			return locate(inner, path.substr(colon + 1))
		colon = path.find(":", colon + 1)
	return [object, path]


static func value_of(object: Object, path: String) -> Variant:
	var found := locate(object, path)
	var declared := declared_in(found[0])
	if declared.has(found[1]):
		return found[0].get(found[1])
	var part: Variant = _part(found[0], found[1], declared)
	return part if part != null else _unknown(found[0], found[1])


## Sets properties in the engine's order, as one may bring others into being. [param change] is
## null for an object that is new.
static func fill(object: Object, properties: Dictionary, change: Change) -> void:
	var left := {}
	for path: Variant in properties:
		left[str(path)] = properties[path]
	while left and not Refusal.first:
		var before := left.size()
		for name: String in declared_in(object):
			if left.has(name) and not Refusal.first:
				_set_one(object, name, left[name], change)
				left.erase(name)
		if left.size() == before and not left.keys().any(func(path: String) -> bool:
			var found := locate(object, path)
			return _set_one(found[0], found[1], left[path], change) and left.erase(path)):
			var found := locate(object, left.keys()[0])
			_unknown(found[0], found[1])


## Refuses an object whose changes would not be saved.
static func is_changeable(object: Object) -> bool:
	if object is Script:
		Refusal.raise("code_in_value")
	elif object is Node:
		Targets.editable(object)
	elif object is Resource:
		var file := Paths.file_of(object)
		var top := EditorInterface.get_edited_scene_root()
		var is_foreign := Paths.is_scene(file) and (top == null or file != top.scene_file_path or object is PackedScene)
		if is_foreign or file and FileAccess.file_exists(file + ".import"):
			Refusal.raise("foreign_resource", file)
	return Refusal.first.is_empty()


## Returns false if there is no such property.
static func _set_one(object: Object, name: String, given: Variant, change: Change) -> bool:
	var declared := declared_in(object)
	var part: Variant = null if declared.has(name) else _part(object, name, declared)
	# Some, such as an animation's tracks, are not listed until they are set.
	var is_guess := not declared.has(name) and part == null
	if is_guess and "/" not in name:
		return false
	if name in RESERVED:
		Refusal.raise("reserved_property", name)
	if (change or object is Resource and object.resource_path) and not is_changeable(object) or Refusal.first:
		return true
	var declaration: Dictionary = declared.get(name, { "name": name, "type": typeof(part), "guess": is_guess })
	if name.begins_with("metadata/"): # It takes any type, and null removes it.
		declaration = { "name": name, "type": TYPE_NIL, "guess": true, "usage": PROPERTY_USAGE_STORAGE }
	var current: Variant = object.get(name) if declared.has(name) else part
	if declaration.type == TYPE_ARRAY and current != null and not current is Array: # An animation's keys, for one.
		declaration.type = typeof(current)
	var read := Syntax.read(given, declaration, current, object)
	if read.is_empty():
		return true
	var value: Variant = read[0]
	if name == "script" and value != null and not object.is_class(value.get_instance_base_type()):
		Refusal.raise("wrong_script", value.resource_path, [value.get_instance_base_type(), object.get_class()])
		return true
	var store := object.set.bind(name, value) if part == null else object.set_indexed.bind(name, value)
	if value == null and name.begins_with("metadata/"):
		store = object.remove_meta.bind(name.trim_prefix("metadata/"))
	var errors := Refusal.errors_of(change.alter.bind(object, store) if change else store)
	if is_guess and not declared_in(object).has(name):
		return false
	var got: Variant = object.get(name) if part == null else object.get_indexed(name)
	if errors:
		Refusal.raise("engine_error", errors[0])
	# The engine gives containers back in forms of its own.
	elif typeof(value) < TYPE_DICTIONARY and not Coercion.is_same_value(got, value, true):
		Refusal.raise("not_taken", name, [Syntax.write(got, object)])
	elif change and declared.has(name) and declaration.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and not declaration.usage & PROPERTY_USAGE_STORAGE:
		Refusal.raise("not_exported", name)
	return true


## Returns a member of a value, such as "position:x", or null.
static func _part(object: Object, path: String, declared: Dictionary) -> Variant:
	var head := path.get_slice(":", 0)
	if ":" not in path or not declared.has(head) or typeof(object.get(head)) >= TYPE_OBJECT:
		return null
	return object.get_indexed(path)


static func _unknown(object: Object, name: String) -> Variant:
	var declared := declared_in(object)
	var head := name.get_slice(":", 0)
	if ":" in name and declared.has(head) and object.get(head) == null:
		return Refusal.raise("null_on_path", head)
	return Refusal.raise("no_property", name, declared.keys(), { "class": object.get_class() })
