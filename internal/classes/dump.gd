extends SceneTree
## Writes the engine's classes and settings to classes.json.

const HEADINGS := PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP


func _initialize() -> void:
	var classes := {}
	for type: String in ClassDB.get_class_list():
		var properties := ClassDB.class_get_property_list(type, true)
		classes[type] = {
			"Parent": ClassDB.get_parent_class(type),
			"Concrete": ClassDB.can_instantiate(type),
			"Properties": _described(properties + _of_instance(type)),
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
	var saved := ClassDB.is_parent_class(type, "Node") or ClassDB.is_parent_class(type, "Resource")
	if not saved or not ClassDB.can_instantiate(type) or type.contains("Editor") or type.contains("Extension"):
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


func _described(properties: Array) -> Array[Dictionary]:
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
			entry.Choices = hint
		list.append(entry)
	return list
