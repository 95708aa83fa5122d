extends RefCounted
## Follows a path such as "stats.health" through objects, containers and built-in types.

const MEMBERS: Array[String] = [
	"x", "y", "z", "w", "r", "g", "b", "a", "h", "s", "v", "d", "position", "size", "end",
	"origin", "basis", "normal",
]

## Lets set_indexed and get_indexed reach into a value that is not an object.
static var _holder := Holder.new()


class Holder:
	var value: Variant


## Returns the keys along a path, and the values: the target first, the property last.
static func walk(target: Object, path: String) -> Dictionary:
	if path in target:
		return { "code": "ok", "keys": [path], "values": [target, target.get(path)] }
	var keys := []
	var values := [target]
	for name: String in path.replace(".", ":").split(":"):
		var found := _child(values[-1], name)
		if found.is_empty():
			if not is_instance_valid(values[-1]) and typeof(values[-1]) in [TYPE_NIL, TYPE_OBJECT]:
				return { "code": "null_on_path", "detail": str(keys[-1]) }
			var is_container: bool = typeof(values[-1]) >= TYPE_DICTIONARY
			return { "code": "no_entry" if is_container else "no_property", "detail": name, "names": names_in(values[-1]) }
		keys.append(found[0])
		values.append(found[1])
	return { "code": "ok", "keys": keys, "values": values }


## Lists the names by which a path can go on from a value.
static func names_in(parent: Variant) -> Array:
	if parent is Dictionary:
		return parent.keys().slice(0, 1000).map(func(key: Variant) -> String: return str(key))
	if parent is Object:
		var properties: Array = parent.get_property_list().filter(func(p: Dictionary) -> bool:
			return not p.usage & (PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP))
		return properties.map(func(p: Dictionary) -> String: return p.name)
	return MEMBERS.filter(func(name: String) -> bool: return not _child(parent, name).is_empty())


## Returns [key, value], or [] if there is no such member.
static func _child(parent: Variant, name: String) -> Array:
	var type := typeof(parent)
	if type == TYPE_OBJECT or type == TYPE_NIL:
		return [name, parent.get(name)] if is_instance_valid(parent) and name in parent else []
	if type == TYPE_DICTIONARY:
		for key: Variant in parent:
			if str(key) == name:
				return [key, parent[key]]
		return []
	if type >= TYPE_ARRAY:
		var index := name.to_int()
		return [index, parent[index]] if name.is_valid_int() and index >= -parent.size() and index < parent.size() else []
	_holder.value = parent
	var member: Variant = _holder.get_indexed("value:" + name) if name else null
	return [] if member == null else [name, member]
