extends RefCounted
## Describes a class of the engine or of the project.

const Coercion := preload("../../core/coercion.gd")
const Code := preload("code.gd")
const Properties := preload("properties.gd")
const Refusal := preload("refusal.gd")
const Syntax := preload("syntax.gd")
const Targets := preload("targets.gd")


## It lists the class's own members, and names the classes that have the rest.
static func describe(args: Dictionary) -> Variant:
	var name: String = args.name
	var script := Coercion.global_class(name)
	if script == null and not ClassDB.class_exists(name):
		return Refusal.raise("no_class", name, Targets.class_names(&"Object"))
	var inherits := []
	var base := script.get_instance_base_type() if script else ClassDB.get_parent_class(name)
	while base:
		inherits.append(str(base))
		base = ClassDB.get_parent_class(base)
	var properties := []
	for property: Dictionary in script.get_script_property_list() if script else ClassDB.class_get_property_list(name, true):
		if not property.usage & Properties.HEADINGS:
			var default: Variant = script.get_property_default_value(property.name) if script else ClassDB.class_get_property_default_value(name, property.name)
			properties.append({
				"name": str(property.name), "type": Coercion.name_of(property), "default": Syntax.write(default),
				"hint": property.hint_string if property.type != TYPE_OBJECT else "",
			})
	var constants := {}
	for constant: String in script.get_script_constant_map().keys() if script else Array(ClassDB.class_get_integer_constant_list(name, true)):
		constants[constant] = Syntax.write(script.get_script_constant_map()[constant] if script else ClassDB.class_get_integer_constant(name, constant))
	return {
		"name": name, "inherits": inherits, "properties": properties, "constants": constants,
		"methods": (script.get_script_method_list() if script else ClassDB.class_get_method_list(name, true)).map(_with_result),
		"signals": (script.get_script_signal_list() if script else ClassDB.class_get_signal_list(name, true)).map(Code.signature),
		"subclasses": [] if script else Array(ClassDB.get_inheriters_from_class(name)).filter(
				func(other: String) -> bool: return ClassDB.get_parent_class(other) == name),
	}


static func _with_result(method: Dictionary) -> String:
	var result: Dictionary = method["return"]
	return Code.signature(method) + (" -> " + Coercion.name_of(result) if result.type != TYPE_NIL else "")
