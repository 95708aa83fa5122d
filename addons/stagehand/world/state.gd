extends RefCounted
## Reads what snapshots, watches and the dashcam say about a node, and compares two readings.

const PropertyPath := preload("property_path.gd")
const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")

const MAX_TEXT := 200
const MAX_ITEMS := 16
const MAX_DEPTH := 2
## This many kinds of node are searched for what a mistyped property may have meant.
const MAX_KINDS := 100


## Returns the nodes that a query matches, with its widget for an item. No query is every node
## that has a place.
static func select(query: Array) -> Array:
	if query.is_empty():
		return Query.below(Query.root).filter(is_placed)
	var found := Query.all(query)
	if found.is_empty() or query[-1].kind in ["name", "class", "group", "path"]:
		return found
	var nodes := {}
	for target: Object in found:
		nodes[Bounds.node_of(target)] = true
	return nodes.keys()


static func is_placed(node: Node) -> bool:
	return node is CanvasItem or node is Node3D


## Returns a node's state, under the names of Godot's own properties where there are such.
static func read(node: Node, properties: Array) -> Dictionary:
	var state := { "@path": str(node.get_path()), "@class": Shown.class_of(node) }
	if node is Node2D or node is Node3D:
		state.global_position = node.global_position
		state.global_rotation = node.global_rotation
		state.visible_in_tree = node.is_visible_in_tree()
		if node is CharacterBody2D or node is CharacterBody3D:
			state.velocity = node.velocity
		elif node is RigidBody2D or node is RigidBody3D:
			state.linear_velocity = node.linear_velocity
	elif node is Control:
		state.global_position = node.global_position
		state.size = node.size
		state.visible_in_tree = node.is_visible_in_tree()
		if node is Label or node is Button:
			state.text = brief(node.text)
	for path: String in properties:
		var found := property(node, path)
		if found:
			state[path] = brief(found[0])
	return state


## Returns [value], or [] if the node has no such property.
static func property(node: Node, path: String) -> Array:
	if path in node:
		return [node.get(path)]
	# A walk that fails lists every property, which is slow.
	if not path.replace(".", ":").get_slice(":", 0) in node:
		return []
	var walk := PropertyPath.walk(node, path)
	return [walk.values[-1]] if walk.code == "ok" else []


## Refuses a property that none of the nodes has, which is more likely mistyped than absent.
static func check(nodes: Array, properties: Array) -> Dictionary:
	if Query.unknown_class:
		return { "code": "unknown_class" }
	for path: String in properties if nodes else []:
		var first := path.replace(".", ":").get_slice(":", 0)
		var owners := nodes.filter(func(node: Node) -> bool: return first in node or path in node)
		if owners.is_empty():
			return { "code": "no_property", "detail": first, "names": _property_names(nodes) }
		# An entry or an object on the way may be there later.
		if not owners.any(func(node: Node) -> bool: return PropertyPath.walk(node, path).code != "no_property"):
			return PropertyPath.walk(owners[0], path)
	return { "code": "ok" }


static func _property_names(nodes: Array) -> Array:
	var kinds := {}
	for node: Node in nodes:
		kinds[node.get_script() if node.get_script() else node.get_class()] = node
	var names := []
	for node: Node in kinds.values().slice(0, MAX_KINDS):
		names.append_array(PropertyPath.names_in(node))
	return names


## Returns a small copy of a value, which holds on to nothing of the game's.
static func brief(value: Variant, depth: int = 0) -> Variant:
	var type := typeof(value)
	if type == TYPE_STRING:
		return value if value.length() <= MAX_TEXT else "%s... (%d characters)" % [value.left(MAX_TEXT), value.length()]
	if type < TYPE_RID:
		return value
	if type == TYPE_OBJECT:
		if not is_instance_valid(value):
			return null
		if value is Node:
			return str(value.get_path() if value.is_inside_tree() else value.name)
		return value.resource_path if value is Resource and value.resource_path else value.get_class()
	if type < TYPE_DICTIONARY:
		return type_string(type)
	if depth == MAX_DEPTH or value.size() > MAX_ITEMS:
		return "%s of %d" % [type_string(type), value.size()]
	if type != TYPE_DICTIONARY:
		return Array(value).map(func(item: Variant) -> Variant: return brief(item, depth + 1))
	var copy := {}
	for key: Variant in value:
		copy[str(brief(key, MAX_DEPTH))] = brief(value[key], depth + 1)
	return copy


## Returns the entries of a state that are not as they were. One that has gone is null.
static func changed(before: Dictionary, now: Dictionary) -> Dictionary:
	var changes := {}
	if before != now:
		for key: Variant in before.merged(now):
			if not now.has(key) or not before.has(key) or var_to_bytes(before[key]) != var_to_bytes(now[key]):
				changes[key] = now.get(key)
	return changes
