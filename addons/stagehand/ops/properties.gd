extends RefCounted
## Operations that read and write a property, given as a path such as "stats.health".

const Loader := preload("../core/loader.gd")
const Coercion := preload("../core/coercion.gd")
const Values := preload("../core/values.gd")
const Query := preload("../tree/query.gd")
const PropertyPath := preload("../world/property_path.gd")


static func read(args: Dictionary) -> Dictionary:
	var walk := _walk(args)
	if walk.code != "ok":
		return walk
	var result := Values.result(walk.values[-1])
	if walk.values[-1] is float:
		result.single = _is_engine_value(walk.values[-2], walk.keys[-1])
	return result


static func write(args: Dictionary) -> Dictionary:
	var walk := _walk(args)
	if walk.code != "ok":
		return walk
	var value: Variant = Values.unpack(args.value)
	if Values.problem:
		return { "code": Values.problem }
	var values: Array = walk.values
	var keys: Array = walk.keys
	if not Loader.config.unsafe and ((values + [value]).any(_is_code) or values[-2] is Object and keys[-1] == "script"):
		return { "code": "forbidden", "detail": "replacing a script" }
	var declared := _declaration(values[-2], keys[-1], values[-1])
	var converted := Coercion.convert_to(value, declared, values[-1])
	if converted.is_empty():
		return { "code": "wrong_type", "detail": Coercion.name_of(declared) }
	var wanted: Variant = converted[0]
	# A setter may change the very array that it is given.
	var sent := var_to_bytes(wanted)
	var rounded := _is_engine_value(values[-2], keys[-1])
	_store(values, keys, converted[0])
	# A setter may free the node, or take it out of the tree.
	if not is_instance_valid(values[0]):
		return { "code": "ok" }
	walk = PropertyPath.walk(values[0], args.name)
	if walk.code != "ok":
		return walk
	var got: Variant = walk.values[-1]
	if var_to_bytes(got) == sent or var_to_bytes(wanted) == sent and Coercion.is_same_value(got, wanted, rounded):
		return { "code": "ok" }
	return Values.result(got).merged({ "code": "not_taken" }, true)


static func _is_code(value: Variant) -> bool:
	return value is Callable or is_instance_valid(value) and value is Script


static func _walk(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	return found if found.code != "ok" else PropertyPath.walk(found.target, args.name)


static func _declaration(parent: Variant, key: Variant, current: Variant) -> Dictionary:
	if parent is Object:
		for property: Dictionary in parent.get_property_list():
			if property.name == key and not property.usage & (PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP):
				return property
	if parent is Array or parent is Dictionary:
		var typed: bool = (parent is Array or Engine.get_version_info().hex >= 0x040400) and parent.is_typed()
		return { "type": typeof(current) if typed else TYPE_NIL }
	return { "type": typeof(current) }


## Writes the last value, and then each copied value that leads to it.
static func _store(values: Array, keys: Array, value: Variant) -> void:
	for i: int in range(keys.size() - 1, -1, -1):
		var parent: Variant = values[i]
		if parent is Object:
			parent.set(keys[i], value)
			return
		if typeof(parent) < TYPE_DICTIONARY or not (typeof(parent) <= TYPE_ARRAY and parent.is_read_only()):
			parent[keys[i]] = value
		if parent is Dictionary or parent is Array:
			return
		value = parent


## Whether the engine may hold this value as a float32. A script's own floats are doubles.
static func _is_engine_value(parent: Variant, key: Variant) -> bool:
	if not parent is Object:
		return not (parent is Array or parent is Dictionary or parent is PackedFloat64Array)
	var script: Script = parent.get_script()
	return script == null or not script.get_script_property_list().any(func(p: Dictionary) -> bool: return p.name == key)
