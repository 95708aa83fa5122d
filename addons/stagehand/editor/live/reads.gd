extends RefCounted
## The jobs that read the edited scene, and the selection.

const Properties := preload("properties.gd")
const Refusal := preload("refusal.gd")
const Stored := preload("stored.gd")
const Syntax := preload("syntax.gd")
const Targets := preload("targets.gd")

## A reply cannot nest deeper than 100, and each level takes two.
const MAX_DEPTH := 45


static func tree(args: Dictionary) -> Variant:
	var node := Targets.node(args.node_path)
	return stamp(".").merged({ "root": _outline(node, mini(args.depth, MAX_DEPTH) if args.depth >= 0 else MAX_DEPTH) }) if node else null


## Without names, it gives the stored properties that differ from the class's own.
static func inspect(args: Dictionary) -> Variant:
	var object := Targets.object(args.node_path)
	if object == null:
		return null
	var values := {}
	for name: String in args.names:
		values[name] = Syntax.write(Properties.value_of(object, name), object)
	var state := {} if args.names else Stored.of(object)
	for name: String in state:
		var text := Syntax.write(state[name], object)
		if text != Syntax.write(ClassDB.class_get_property_default_value(object.get_class(), name)):
			values[name] = text
	var result := stamp(args.node_path).merged({ "object": _describe(object), "properties": values })
	if object is Node:
		result.connections = _connections(object)
	return result


static func selection(_args: Dictionary) -> Variant:
	return EditorInterface.get_selection().get_selected_nodes().filter(Targets.is_in_scene).map(_describe)


static func select(args: Dictionary) -> Variant:
	var nodes: Array = args.nodes.map(Targets.node)
	if Refusal.first:
		return null
	reselect(nodes)
	# The inspector and the plugins hear of it in a deferred call.
	await (Engine.get_main_loop() as SceneTree).process_frame
	return selection({})


static func reselect(nodes: Array) -> void:
	var selected := EditorInterface.get_selection()
	nodes = nodes.filter(func(node: Variant) -> bool: return is_instance_valid(node) and node.is_inside_tree())
	if nodes != selected.get_selected_nodes():
		selected.clear()
		for node: Node in nodes:
			selected.add_node(node)


## Returns the path and the revision of the file that [param name] is, or else of the edited scene.
static func stamp(name: String) -> Dictionary:
	var file: Resource = Targets.object(name) if Targets.is_file(name) else null
	if file:
		return { "path": file.resource_path, "revision": Stored.revision(file) }
	var top := EditorInterface.get_edited_scene_root()
	return { "path": top.scene_file_path if top else "", "revision": Stored.revision(Targets.packed()) if top else "" }


static func identify(object: Object) -> Dictionary:
	var path: String = Targets.path_of(object) if object is Node else object.resource_path if object is Resource else ""
	return { "path": path, "handle": Targets.handle_of(object) }


static func groups_of(node: Node) -> Array:
	return node.get_groups().map(func(group: StringName) -> String: return group).filter(func(group: String) -> bool: return not group.begins_with("_"))


## Whether a connection comes from an instanced or inherited scene.
static func is_inherited(connection: Dictionary) -> bool:
	const CONNECT_INHERITED := 32
	return connection.flags & (CONNECT_INHERITED if Engine.get_version_info().hex >= 0x040500 else CONNECT_INHERITED >> 1) != 0


static func saves_group(node: Node, group: String) -> bool:
	var state := Targets.packed().get_state()
	var index := Targets.index_in(state, node)
	return index >= 0 and group in state.get_node_groups(index)


static func _describe(object: Object) -> Dictionary:
	var script: Script = object.get_script()
	var facts := identify(object).merged({ "type": object.get_class(), "script": script.resource_path if script else "" })
	if object is Node:
		facts.merge({
			"name": str(object.name), "unique": object.unique_name_in_owner, "groups": groups_of(object),
			"instance": object.scene_file_path if object != Targets.root() else "",
		})
	return facts


static func _outline(node: Node, depth: int) -> Dictionary:
	var children := node.get_children().filter(Targets.is_shown)
	if depth == 0:
		return _describe(node).merged({ "omitted_children": children.size() })
	return _describe(node).merged({ "children": children.map(func(child: Node) -> Dictionary: return _outline(child, depth - 1)) })


static func _connections(node: Node) -> Array:
	var found := []
	for declared: Dictionary in node.get_signal_list():
		for connection: Dictionary in node.get_signal_connection_list(declared.name):
			var target := connection.callable.get_object() as Node
			if connection.flags & CONNECT_PERSIST and target and Targets.is_in_scene(target):
				found.append({ "signal": str(declared.name), "target_path": Targets.path_of(target), "method": str(connection.callable.get_method()) })
	return found
