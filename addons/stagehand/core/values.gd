extends RefCounted
## Makes any Variant fit to send, and restores one that Go sent.
##
## Godot's binary encoding keeps everything but objects and Callables. Those travel as
## [Callable(), id, class, path], which nothing else can look like once they are replaced.

const MAX_DEPTH := 100
const MAX_ITEMS := 4_000_000
## How many values that nothing else refers to are kept alive for Go to send back.
const MAX_KEPT := 1024

## Why the last [method result] or [method unpack] failed, or "".
static var problem := ""
static var _items := 0
static var _kept: Array[RefCounted] = []


class Box:
	var callable: Callable


## Returns an operation's result for [param value].
static func result(value: Variant) -> Dictionary:
	problem = ""
	_items = 0
	var packed: Variant = _convert(value, _pack_one, 0)
	return { "code": problem } if problem else { "code": "ok", "value": packed }


static func unpack(value: Variant) -> Variant:
	problem = ""
	_items = 0
	return _convert(value, _unpack_one, 0)


## Keeps alive the object in [param holder], if that is its only reference. Holding on to
## any other would change when the game frees it.
static func keep_if_alone(holder: Array) -> void:
	if _count_references(holder) == _count_references(_new_holder()):
		_keep(holder[0])


static func _new_holder() -> Array:
	return [RefCounted.new()]


## Reading the object adds references, so the count means something only beside another.
static func _count_references(holder: Array) -> int:
	return holder[0].get_reference_count() if is_instance_valid(holder[0]) and holder[0] is RefCounted else 0


static func _keep(object: RefCounted) -> void:
	_kept.append(object)
	if _kept.size() > MAX_KEPT:
		_kept.pop_front()


static func _convert(value: Variant, convert_one: Callable, depth: int) -> Variant:
	var type := typeof(value)
	if type == TYPE_OBJECT or type == TYPE_CALLABLE or (convert_one == _unpack_one and _is_handle(value)):
		return convert_one.call(value)
	if problem or type != TYPE_ARRAY and type != TYPE_DICTIONARY:
		return value
	var element_types := _element_types(value)
	if element_types.all(_is_plain):
		return value
	_items += value.size()
	if depth >= MAX_DEPTH or _items > MAX_ITEMS:
		problem = "too_large" if _items > MAX_ITEMS else "too_deep"
		return null
	var copy: Variant = [] if type == TYPE_ARRAY else {}
	if not (TYPE_OBJECT in element_types or TYPE_CALLABLE in element_types):
		copy = value.duplicate()
		copy.clear()
	for item: Variant in value:
		var converted: Variant = _convert(item, convert_one, depth + 1)
		var entry: Variant = null if type == TYPE_ARRAY else _convert(value[item], convert_one, depth + 1)
		if problem:
			return null
		if type == TYPE_ARRAY:
			copy.append(converted)
		else:
			copy[converted] = entry
	return copy


## Returns the declared types of a container's elements, or of its keys and values.
static func _element_types(container: Variant) -> Array[int]:
	if container is Array:
		return [container.get_typed_builtin()]
	if Engine.get_version_info().hex < 0x040400:
		return [TYPE_NIL, TYPE_NIL]
	return [container.get_typed_key_builtin(), container.get_typed_value_builtin()]


static func _is_plain(type: int) -> bool:
	return not type in [TYPE_NIL, TYPE_OBJECT, TYPE_CALLABLE, TYPE_ARRAY, TYPE_DICTIONARY]


static func _is_handle(value: Variant) -> bool:
	return value is Array and value.size() == 4 and typeof(value[0]) == TYPE_CALLABLE


static func _pack_one(value: Variant) -> Variant:
	if typeof(value) == TYPE_CALLABLE:
		var box := _box(value)
		return [Callable(), box.get_instance_id(), "Callable", str(value)]
	if not is_instance_valid(value):
		return null
	var path := ""
	if value is Node:
		path = str(value.get_path()) if value.is_inside_tree() else str(value.name)
	elif value is Resource:
		path = value.resource_path
	return [Callable(), value.get_instance_id(), value.get_class(), path]


## Gives one Callable the same id each time, so that a wait sees no change.
static func _box(callable: Callable) -> Box:
	for kept: RefCounted in _kept:
		if kept is Box and kept.callable == callable:
			return kept
	var box := Box.new()
	box.callable = callable
	_keep(box)
	return box


static func _unpack_one(handle: Variant) -> Variant:
	var object := instance_from_id(handle[1])
	if object == null:
		problem = "freed"
	return object.callable if object is Box else object
