extends SceneTree
## Writes the engine's classes and settings to classes.json.

const HEADINGS := PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP


func _initialize() -> void:
	var classes := {}
	for type: String in ClassDB.get_class_list():
		var properties := ClassDB.class_get_property_list(type, true)
		var emits := {}
		for member: Dictionary in ClassDB.class_get_signal_list(type, true):
			emits[member.name] = member.args.size()
		var takes := {}
		for member: Dictionary in ClassDB.class_get_method_list(type, true):
			takes[member.name] = [member.args.size() - member.default_args.size(), -1 if member.flags & METHOD_FLAG_VARARG else member.args.size()]
		classes[type] = {
			"Emits": emits,
			"Takes": takes,
			"Parent": ClassDB.get_parent_class(type),
			"Concrete": ClassDB.can_instantiate(type),
			"Properties": _described(properties + _of_instance(type), type),
			"Signals": ClassDB.class_get_signal_list(type, true).map(_name_of),
			"Methods": ClassDB.class_get_method_list(type, true).map(_name_of),
		}
	var list := { "Classes": classes, "Settings": _described(ProjectSettings.get_property_list()) }
	FileAccess.open("res://classes.json", FileAccess.WRITE).store_string(JSON.stringify(list))
	quit()


func _name_of(member: Dictionary) -> String:
	return member.name


## Some properties only an instance lists, such as the theme items that it can override.
func _of_instance(type: String) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	if not _is_saved(type):
		return found
	var listed := ClassDB.class_get_property_list(type).map(_name_of)
	var object: Object = ClassDB.instantiate(type)
	if object:
		for property: Dictionary in object.get_property_list():
			if property.name != "script" and not property.name in listed:
				found.append(property)
	if object is Node:
		object.free()
	return found


func _is_saved(type: String) -> bool:
	var saved := ClassDB.is_parent_class(type, "Node") or ClassDB.is_parent_class(type, "Resource")
	return saved and ClassDB.can_instantiate(type) and not type.contains("Editor") and not type.contains("Extension")


## The inspector does not offer every value of an enum. Returns the others, each after a comma.
func _unlisted(type: String, property: Dictionary) -> String:
	if type.is_empty() or not ClassDB.has_method(&"class_get_property_getter"):
		return ""
	var listed := []
	for choice: String in property.hint_string.split(","):
		listed.append(choice.get_slice(":", 1).to_int() if ":" in choice else listed[-1] + 1 if listed else 0)
	var getter: String = ClassDB.call(&"class_get_property_getter", type, property.name)
	var others := ""
	for method: Dictionary in ClassDB.class_get_method_list(type, true):
		var named: PackedStringArray = str(method["return"]["class_name"]).split(".")
		if method.name == getter and named.size() == 2 and ClassDB.class_exists(named[0]):
			for constant: String in ClassDB.class_get_enum_constants(named[0], named[1]):
				var value := ClassDB.class_get_integer_constant(named[0], constant)
				if value not in listed and not constant.ends_with("_MAX"):
					others += ",%s:%d" % [constant, value]
	return others


## Most ranges are only for the inspector's slider, so each end is tried on an object.
func _limits(type: String, property: Dictionary) -> Dictionary:
	var limits := {}
	var kinds := [type] if _is_saved(type) else Array(ClassDB.get_inheriters_from_class(type)).filter(_is_saved)
	var hint: PackedStringArray = property.hint_string.replace(" ", "").split(",")
	if kinds.is_empty() or hint.size() < 2:
		return limits
	kinds.sort()
	var object: Object = ClassDB.instantiate(kinds[0])
	var unit := PI / 180 if "radians_as_degrees" in hint or "radians" in hint else 1.0
	var low := hint[0].to_float() * unit
	if "or_less" not in hint and _stops_at(object, property, low, -1):
		limits.Min = low
	elif "or_less" not in hint and low > 0 and property.type == TYPE_FLOAT and _takes(object, property, low, low / 100) and not _takes(object, property, -0.01, 0.001):
		limits.Min = 0
	if "or_greater" not in hint and _stops_at(object, property, hint[1].to_float() * unit, 1):
		limits.Max = hint[1].to_float() * unit
	if object is Node:
		object.free()
	return limits


func _stops_at(object: Object, property: Dictionary, end: float, direction: int) -> bool:
	const LARGEST := 100000 # A count beyond this could take much memory.
	var step := 1.0 if property.type == TYPE_INT else maxf(absf(end) / 1000, 0.0001)
	return absf(end) <= LARGEST and _takes(object, property, end, step / 2) and not _takes(object, property, end + step * direction, step / 2)


func _takes(object: Object, property: Dictionary, value: float, tolerance: float) -> bool:
	object.set(property.name, type_convert(value, property.type))
	return absf(type_convert(object.get(property.name), TYPE_FLOAT) - value) < tolerance


func _described(properties: Array, type: String = "") -> Array[Dictionary]:
	var list: Array[Dictionary] = []
	for property: Dictionary in properties:
		if property.usage & HEADINGS:
			continue
		var entry := { "Name": property.name, "Type": type_string(property.type) if property.type else "" }
		# The engine does not declare these truly.
		if property.name.begins_with("_") or property.name == "tile_data":
			entry.Type = ""
		var hint: String = property.hint_string
		if property.type == TYPE_OBJECT:
			entry.Of = hint if hint else str(property["class_name"])
		elif property.type == TYPE_ARRAY and property.hint in [PROPERTY_HINT_TYPE_STRING, PROPERTY_HINT_ARRAY_TYPE]:
			entry.Of = hint.get_slice(":", hint.count(":"))
		elif property.type == TYPE_INT and property.hint == PROPERTY_HINT_ENUM:
			entry.Choices = hint + _unlisted(type, property)
		elif type and property.type in [TYPE_INT, TYPE_FLOAT] and property.hint == PROPERTY_HINT_RANGE:
			entry.merge(_limits(type, property))
		if type == "OpenXRAction" and property.name == "action_type": # Its enum lacks this one too.
			entry.Choices += ",haptic:4"
		list.append(entry)
	return list
