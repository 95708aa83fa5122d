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
			"Properties": _described(properties + _theme_items(type)),
			"Signals": ClassDB.class_get_signal_list(type, true).map(_name_of),
			"Methods": ClassDB.class_get_method_list(type, true).map(_name_of),
		}
	var list := { "Classes": classes, "Settings": _described(ProjectSettings.get_property_list()) }
	FileAccess.open("res://classes.json", FileAccess.WRITE).store_string(JSON.stringify(list))
	quit()


func _name_of(member: Dictionary) -> String:
	return member.name


## Only an instance lists the theme items that it can override.
func _theme_items(type: String) -> Array[Dictionary]:
	var items: Array[Dictionary] = []
	var themed := ClassDB.is_parent_class(type, "Control") or ClassDB.is_parent_class(type, "Window")
	if themed and ClassDB.can_instantiate(type) and not type.contains("Editor"):
		var node: Node = ClassDB.instantiate(type)
		if node:
			for property: Dictionary in node.get_property_list():
				if property.name.begins_with("theme_override_"):
					items.append(property)
			node.free()
	return items


func _described(properties: Array) -> Array[Dictionary]:
	var list: Array[Dictionary] = []
	for property: Dictionary in properties:
		if property.usage & HEADINGS:
			continue
		var entry := { "Name": property.name, "Type": type_string(property.type) if property.type else "" }
		var hint: String = property.hint_string
		if property.type == TYPE_OBJECT:
			entry.Of = hint if hint else str(property["class_name"])
		elif property.type == TYPE_ARRAY and property.hint in [PROPERTY_HINT_TYPE_STRING, PROPERTY_HINT_ARRAY_TYPE]:
			entry.Of = hint.get_slice(":", hint.count(":"))
		elif property.type == TYPE_INT and property.hint == PROPERTY_HINT_ENUM:
			entry.Choices = hint
		list.append(entry)
	return list
