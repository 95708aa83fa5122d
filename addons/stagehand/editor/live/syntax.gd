extends RefCounted
## Reads and writes values in the syntax of scene files.
##
## Objects are Resource("res://a.png"), SubResource("@handle"), or a new resource as
## {"$new": "CircleShape2D", "radius": 4}. The engine's parser never sees one, as it would
## load or make whatever the text names, scripts included.

const Loader := preload("../../core/loader.gd")
const Coercion := preload("../../core/coercion.gd")
const Paths := preload("paths.gd")
const Refusal := preload("refusal.gd")
const Targets := preload("targets.gd")

const NEW := "$new"
const MAX_DEPTH := 64
const QUOTED := r'"(?:[^"\\]|\\.)*+"'

## A string, a reference, what must not reach the parser, or a colour of three numbers.
## A comment could hide a quote.
static var _token := RegEx.create_from_string(
		r"(?s)%s|(?:Ext|Sub)?Resource\(\s*(%s)\s*\)|(;|(?:Object|Resource)[\x00-\x20]*\()|\b(Color\((?:[\w\s.+-]+,){2}[\w\s.+-]+)\)" % [QUOTED, QUOTED])
static var _secret := Crypto.new().generate_random_bytes(8).hex_encode()


## Returns [value] in the declared type, or [] after a refusal. [param holder] is whose value it is.
static func read(given: Variant, declared: Dictionary, current: Variant, holder: Object) -> Array:
	var value: Variant = given
	if given is String:
		var parsed := _parse(given)
		var is_text: bool = parsed and typeof(parsed[0]) in Coercion.TEXTS
		var is_word: bool = parsed.is_empty() and declared.get("guess", false) and "(" not in given
		if declared.type in Coercion.TEXTS and not is_text or is_word:
			parsed = [given]
		elif declared.type == TYPE_OBJECT and (is_text or parsed.is_empty() and "(" not in given):
			if not (is_text and parsed[0] is NodePath):
				parsed = [{ _secret: str(parsed[0]) if is_text else given }]
		if parsed.is_empty():
			Refusal.raise("bad_value", given.left(200), [declared.name, Coercion.name_of(declared) if declared.type else "value"])
			return []
		value = parsed[0]
	var wants_nodes: bool = declared.type == TYPE_OBJECT or current is Array and current.get_typed_builtin() == TYPE_OBJECT
	value = _with_objects(value, holder as Node if wants_nodes else null)
	if Refusal.first:
		return []
	var converted := Coercion.convert_to(value, declared, current)
	if converted.is_empty():
		Refusal.raise("wrong_value", write(value, holder).left(200), [declared.name, Coercion.name_of(declared)])
	return converted


static func write(value: Variant, holder: Object = null, depth: int = 0) -> String:
	if depth > MAX_DEPTH:
		return "null"
	if value is Array:
		return "[%s]" % ", ".join(value.map(func(item: Variant) -> String: return write(item, holder, depth + 1)))
	if value is Dictionary:
		return "{%s}" % ", ".join(value.keys().map(func(key: Variant) -> String:
			return write(key, holder, depth + 1) + ": " + write(value[key], holder, depth + 1)))
	if typeof(value) != TYPE_OBJECT:
		return var_to_str(value)
	if not is_instance_valid(value):
		return "null"
	if value is Node and Targets.is_in_scene(value):
		return var_to_str((holder if holder is Node and holder.is_inside_tree() else Targets.root()).get_path_to(value))
	if value is Resource and is_file(value):
		return "Resource(%s)" % var_to_str(value.resource_path)
	return 'SubResource("%s")' % Targets.handle_of(value)


static func is_file(resource: Resource) -> bool:
	return resource.resource_path != "" and "::" not in resource.resource_path


## Returns [value], or [] if the text is not one value. The engine reports no errors, and stops
## at the end of the first value, so the text is read as the start of a list with a known end.
static func _parse(text: String) -> Array:
	var pieces: PackedStringArray = []
	var from := 0
	for found: RegExMatch in _token.search_all(text):
		if found.get_start(2) >= 0:
			return []
		if found.get_start(3) >= 0: # A script may leave the alpha out, and the parser does not.
			pieces.append(text.substr(from, found.get_end(3) - from) + ", 1")
			from = found.get_end(3)
		elif found.get_start(1) >= 0:
			pieces.append(text.substr(from, found.get_start() - from) + '{"%s": %s}' % [_secret, found.get_string(1)])
			from = found.get_end()
	var parsed: Array = []
	var whole := '[%s%s,"%s"]' % ["".join(pieces), text.substr(from), _secret]
	Refusal.errors_of(func() -> void: parsed.append(str_to_var(whole)))
	return parsed[0].slice(0, 1) if parsed[0] is Array and parsed[0].size() == 2 and is_same(parsed[0][1], _secret) else []


## With [param origin], a NodePath stands for the node that it leads to from there.
static func _with_objects(value: Variant, origin: Node) -> Variant:
	if value is NodePath and origin:
		var found := origin.get_node_or_null(value)
		return found if found and Targets.is_in_scene(found) else Refusal.raise("no_node", str(value))
	if value is Array and (origin or not value.is_typed()):
		return value.map(func(item: Variant) -> Variant: return _with_objects(item, origin))
	if not value is Dictionary:
		return value
	if value.has(_secret):
		var name: String = value[_secret]
		return Targets.object(name) if origin and not "." in name.get_file() or Targets.is_handle(name) else Paths.load_resource(name)
	if value.has(NEW):
		var made := Targets.make(str(value[NEW]), &"Resource")
		var properties: Dictionary = value.duplicate()
		properties.erase(NEW)
		if made:
			Loader.module("editor/live/properties").fill(made, properties, null)
		return made
	var copy := {}
	for key: Variant in value:
		copy[key] = _with_objects(value[key], null)
	return copy
