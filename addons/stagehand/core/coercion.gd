extends RefCounted
## Converts a value to a declared type, and refuses where anything would be lost.
##
## The engine's own conversions are silent: "abc" becomes 0, and 1.9 becomes 1.

const TEXTS: Array[int] = [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]
const TWINS: Array[Array] = [
	[TYPE_INT, TYPE_FLOAT], [TYPE_VECTOR2I, TYPE_VECTOR2], [TYPE_VECTOR3I, TYPE_VECTOR3],
	[TYPE_VECTOR4I, TYPE_VECTOR4], [TYPE_RECT2I, TYPE_RECT2],
]
const PACKED := {
	TYPE_PACKED_BYTE_ARRAY: TYPE_INT, TYPE_PACKED_INT32_ARRAY: TYPE_INT,
	TYPE_PACKED_INT64_ARRAY: TYPE_INT, TYPE_PACKED_FLOAT32_ARRAY: TYPE_FLOAT,
	TYPE_PACKED_FLOAT64_ARRAY: TYPE_FLOAT, TYPE_PACKED_STRING_ARRAY: TYPE_STRING,
	TYPE_PACKED_VECTOR2_ARRAY: TYPE_VECTOR2, TYPE_PACKED_VECTOR3_ARRAY: TYPE_VECTOR3,
	TYPE_PACKED_VECTOR4_ARRAY: TYPE_VECTOR4, TYPE_PACKED_COLOR_ARRAY: TYPE_COLOR,
}


## Returns [value] converted, or [] if it does not fit. [param declared] is an entry of a
## property list or of a method's arguments; [param current] is the property's value.
static func convert_to(value: Variant, declared: Dictionary, current: Variant = null) -> Array:
	var type: int = declared.type
	var from := typeof(value)
	if type == TYPE_NIL:
		return [value]
	if type == TYPE_OBJECT:
		var fits: bool = value == null or from == type and _is_instance(value, declared.get("class_name", ""))
		return [value] if fits else []
	if (type == TYPE_ARRAY or type in PACKED) and (from == TYPE_ARRAY or from in PACKED):
		return _to_list(value, declared, current)
	if from == type:
		return _to_dictionary(value, declared, current) if type == TYPE_DICTIONARY else [value]
	if from in TEXTS and type in TEXTS:
		return [type_convert(str(value), type)]
	if [from, type] in TWINS or [type, from] in TWINS:
		var converted: Variant = type_convert(value, type)
		return [converted] if type_convert(converted, from) == value else []
	return []


## Names a declared type as a script would.
static func name_of(declared: Dictionary) -> String:
	if declared.type == TYPE_OBJECT and declared.get("class_name", ""):
		return declared["class_name"]
	var names := _element_names(declared)
	return type_string(declared.type) + ("[%s]" % ", ".join(names) if names else "")


## Whether [param got] is [param want], allowing for the rounding of an engine property.
static func is_same_value(got: Variant, want: Variant, rounded: bool) -> bool:
	if typeof(got) in TEXTS and typeof(want) in TEXTS:
		return str(got) == str(want)
	var converted := convert_to(want, { "type": typeof(got) })
	if converted.is_empty() or typeof(converted[0]) != typeof(got):
		return not is_instance_valid(got) and typeof(got) in [TYPE_NIL, TYPE_OBJECT] and want == null
	want = converted[0]
	if got == want:
		return true
	if rounded and got is float:
		return absf(got - want) <= 1e-6 * maxf(absf(want), 1.0)
	return rounded and typeof(got) in [
		TYPE_VECTOR2, TYPE_RECT2, TYPE_VECTOR3, TYPE_TRANSFORM2D, TYPE_QUATERNION, TYPE_BASIS,
		TYPE_TRANSFORM3D, TYPE_COLOR,
	] and got.is_equal_approx(want)


static func _to_list(value: Variant, declared: Dictionary, current: Variant) -> Array:
	if declared.type in PACKED and typeof(value) == declared.type:
		return [value]
	var list := []
	var element := { "type": PACKED.get(declared.type, TYPE_NIL) }
	if declared.type == TYPE_ARRAY:
		if current is Array and current.is_typed():
			element = _declare(current.get_typed_builtin(), current.get_typed_class_name(), current.get_typed_script())
		elif _element_names(declared):
			element = _declare_named(_element_names(declared)[0])
		elif value is Array:
			return [value]
		if element.type != TYPE_NIL:
			list = Array([], element.type, element.base, element.script)
	for item: Variant in value:
		var converted := _to_element(item, element)
		if converted.is_empty():
			return []
		list.append(converted[0])
	var result: Variant = type_convert(list, declared.type)
	return [] if element.type == TYPE_INT and Array(result) != list else [result]


## Typed dictionaries exist from Godot 4.4 on.
static func _to_dictionary(value: Dictionary, declared: Dictionary, current: Variant) -> Array:
	var names := _element_names(declared)
	var key: Dictionary
	var element: Dictionary
	if current is Dictionary and Engine.get_version_info().hex >= 0x040400 and current.is_typed():
		key = _declare(current.get_typed_key_builtin(), current.get_typed_key_class_name(), current.get_typed_key_script())
		element = _declare(current.get_typed_value_builtin(), current.get_typed_value_class_name(), current.get_typed_value_script())
	elif names.size() == 2:
		key = _declare_named(names[0])
		element = _declare_named(names[1])
	else:
		return [value]
	# An Expression hides the typed constructor from the parser of older engines.
	var construct := Expression.new()
	construct.parse("Dictionary({}, a, b, c, d, e, f)", ["a", "b", "c", "d", "e", "f"])
	var typed: Dictionary = construct.execute([key.type, key.base, key.script, element.type, element.base, element.script])
	for name: Variant in value:
		var pair := _to_element(name, key) + _to_element(value[name], element)
		if pair.size() < 2:
			return []
		typed[pair[0]] = pair[1]
	return [typed]


static func _to_element(value: Variant, element: Dictionary) -> Array:
	if element.get("script") and value != null and not is_instance_of(value, element.script):
		return []
	return convert_to(value, element)


static func _element_names(declared: Dictionary) -> PackedStringArray:
	const HINT_DICTIONARY_TYPE := 38
	if declared.get("hint", 0) in [PROPERTY_HINT_ARRAY_TYPE, HINT_DICTIONARY_TYPE]:
		return declared.hint_string.split(";", false)
	return []


static func _declare(type: int, base: StringName, script: Variant) -> Dictionary:
	return { "type": type, "base": base, "class_name": base, "script": script }


static func _declare_named(name: String) -> Dictionary:
	for type: int in TYPE_MAX:
		if type != TYPE_OBJECT and type_string(type) == name or name == "Variant":
			return _declare(type, &"", null)
	if ClassDB.class_exists(name):
		return _declare(TYPE_OBJECT, name, null)
	var script := global_class(name)
	# What is left is an enum.
	return _declare(TYPE_OBJECT, script.get_instance_base_type(), script) if script else _declare(TYPE_INT, &"", null)


## Returns the script that has this class_name, or null.
static func global_class(name: String) -> Script:
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		if entry["class"] == name:
			return load(entry.path)
	return null


## [param classes] may list several, separated by commas.
static func _is_instance(object: Object, classes: String) -> bool:
	for name: String in classes.split(",", false):
		if object.is_class(name) or global_class(name) and is_instance_of(object, global_class(name)):
			return true
	return classes.is_empty()
