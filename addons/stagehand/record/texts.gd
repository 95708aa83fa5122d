extends RefCounted
## Writes a value of the game as text that is the same in every run in which the value is.

const MAX_LENGTH := 160
const MAX_DEPTH := 6
## Past this many elements in one value, only sizes count.
const MAX_ITEMS := 2000
## An instance id holds a serial number above its slot.
const LOWEST_ID := 1 << 24

## Instance ids in the text of an object, and the numbers in names that the engine made up.
static var _serials := RegEx.create_from_string(r"(?<=#)-?\d{8,}|(?<=\w@)\d+")
static var _named_getter := RegEx.create_from_string(r"\bvar\s+(\w+)[^\n]*:\s*(?:set\s*=\s*\w+\s*,\s*)?get\s*=")
static var _user_dir := OS.get_user_data_dir()
static var _variables := {}
## A variable may keep an id for longer than its object lives.
static var _ids := {}
static var _highest_slot := 0
static var _items := 0


static func of(value: Variant) -> String:
	_items = 0
	var text := _text(value, 0)
	return text if text.length() <= MAX_LENGTH else "%s... #%08x" % [text.left(MAX_LENGTH - 13), text.hash()]


## Returns the declared type of each of a script's variables. Those with a getter are left
## out, since calling it could change the game.
static func variables_of(script: Script) -> Dictionary:
	if not script is GDScript:
		return {}
	if not _variables.has(script):
		_variables[script] = _without_getters(script, script.get_script_property_list())
	return _variables[script]


## The same for its static variables.
static func statics_of(script: Script) -> Dictionary:
	return _without_getters(script, script.get_property_list()) if script is GDScript else {}


static func meet(node: Node) -> void:
	_highest_slot = maxi(_highest_slot, node.get_instance_id() & (LOWEST_ID - 1))


static func forget() -> void:
	_variables.clear()
	_ids.clear()


static func _without_getters(script: Script, properties: Array[Dictionary]) -> Dictionary:
	var variables := properties.filter(func(property: Dictionary) -> bool: return property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE)
	if variables.is_empty():
		return {}
	var getters := script.get_script_method_list().map(func(method: Dictionary) -> String: return method.name)
	var base := script
	while base:
		for found: RegExMatch in _named_getter.search_all(base.source_code):
			getters.append("@%s_getter" % found.get_string(1))
		base = base.get_base_script()
	var types := {}
	for property: Dictionary in variables:
		if not "@%s_getter" % property.name in getters:
			types[property.name] = property.type
	return types


static func _text(value: Variant, depth: int) -> String:
	match typeof(value):
		TYPE_INT:
			if absi(value) >= LOWEST_ID and (_ids.has(value) or _is_id(value)):
				_ids[value] = true
				return "an instance id"
			return str(value)
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			# A scene that was checked out with CRLF has it in its strings too.
			var text := str(value).replace("\r", "").replace(_user_dir, "user:/")
			text = _serials.sub(text, "", true) if "#" in text or "@" in text else text
			return text if depth == 0 else '"%s"' % text
		TYPE_OBJECT:
			return _object(value, depth) if is_instance_valid(value) else "null"
		TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL:
			return type_string(typeof(value))
		TYPE_ARRAY, TYPE_DICTIONARY, TYPE_PACKED_STRING_ARRAY:
			return _container(value, depth)
	if typeof(value) > TYPE_ARRAY and value.size() > 16:
		return "%s of %d #%08x" % [type_string(typeof(value)), value.size(), hash(value)]
	return var_to_str(value)


## Asking the engine about a number whose slot is out of range is an error.
static func _is_id(number: int) -> bool:
	var slots := nearest_po2(maxi(_highest_slot + 1, int(Performance.get_monitor(Performance.OBJECT_COUNT))))
	return number & (LOWEST_ID - 1) < slots and is_instance_id_valid(number)


static func _container(items: Variant, depth: int) -> String:
	_items += items.size()
	if depth >= MAX_DEPTH or _items > MAX_ITEMS:
		return "%s of %d" % [type_string(typeof(items)), items.size()]
	var texts: PackedStringArray = []
	for item: Variant in items:
		texts.append(_text(item, depth + 1) + (": " + _text(items[item], depth + 1) if items is Dictionary else ""))
	return ("{%s}" if items is Dictionary else "[%s]") % ", ".join(texts)


static func _object(object: Object, depth: int) -> String:
	if object is Node:
		return _text(object.name, 0)
	if object is RandomNumberGenerator:
		return "RandomNumberGenerator(%d)" % object.state
	var fields := {}
	for name: String in variables_of(object.get_script()):
		fields[name] = object.get(name)
	if fields:
		return _container(fields, depth)
	return object.resource_path if object is Resource and object.resource_path else object.get_class()
