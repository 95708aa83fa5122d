extends RefCounted
## The edits that change the shape of the scene. Each returns its node, or null after a refusal.

const Change := preload("change.gd")
const Paths := preload("paths.gd")
const References := preload("references.gd")
const Refusal := preload("refusal.gd")
const Stored := preload("stored.gd")
const Targets := preload("targets.gd")


static func add(edit: Dictionary, change: Change) -> Node:
	var parent := Targets.editable(Targets.node(edit.parent_path))
	if parent == null:
		return null
	var node: Node = Targets.make(edit.type, &"Node") if edit.op == "add_node" else _instance(edit.instance_path)
	if node == null:
		return null
	change.added.append(node)
	if edit.op == "add_node":
		node.name = edit.type
	return _insert(node, parent, edit, change)


static func remove(edit: Dictionary, change: Change) -> Dictionary:
	var node := Targets.own(edit.node_path)
	if node == null:
		return {}
	var outcome := { "path": Targets.path_of(node), "handle": Targets.handle_of(node) }
	References.release(change, node)
	change.place(node, null, 0, node.owner)
	change.removed.append(node)
	return outcome


static func rename(edit: Dictionary, change: Change) -> Node:
	var node := Targets.node(edit.node_path)
	if node and node != Targets.root():
		node = Targets.own(edit.node_path)
	if node == null or node.name == edit.name or not is_free(edit.name, null if node == Targets.root() else node.get_parent()):
		return node
	if node.unique_name_in_owner and Targets.root().has_node("%" + edit.name):
		return Refusal.raise("name_taken", "%" + edit.name, ["."])
	_set_name(node, edit.name, change)
	return node


## The node keeps its own transform, as it would in the scene's file.
static func move(edit: Dictionary, change: Change) -> Node:
	var node := Targets.own(edit.node_path)
	if node == null:
		return null
	var parent := Targets.editable(Targets.node(edit.parent_path)) if edit.parent_path else node.get_parent()
	if parent == null:
		return null
	if parent == node or node.is_ancestor_of(parent):
		return Refusal.raise("below_itself", Targets.path_of(node))
	var stays := parent == node.get_parent()
	var index := _index(edit, parent.get_child_count() - int(stays))
	if not Refusal.first and (index != node.get_index() if stays else is_free(node.name, parent)):
		_relocate(node, parent, index, change)
	return node


## The copy is taken from a second instance of the scene, so it is just what the file would hold.
static func copy(edit: Dictionary, change: Change) -> Node:
	var top := Targets.root()
	var original := Targets.editable(Targets.node(edit.node_path))
	if original and original.owner != top:
		return Targets.own(edit.node_path)
	if original == null:
		return null
	var parent := Targets.editable(Targets.node(edit.parent_path)) if edit.parent_path else original.get_parent()
	if parent == null:
		return null
	var twin := Targets.packed().instantiate(PackedScene.GEN_EDIT_STATE_MAIN)
	var node := twin.get_node(top.get_path_to(original))
	var owned := Targets.branch(node).filter(func(each: Node) -> bool: return each.owner == twin)
	for each: Node in owned:
		each.unique_name_in_owner = false
		_point_outward(each, node, twin)
	for each: Node in owned:
		each.owner = null
	node.get_parent().remove_child(node)
	twin.free()
	change.added.append(node)
	node.name = _unused(original.name, [original.get_parent(), parent])
	var index := _index(edit, parent.get_child_count())
	if edit.name and not is_free(edit.name, parent) or Refusal.first:
		return null
	# It starts beside the original, where its relative paths are right.
	change.place(node, original.get_parent(), original.get_index() + 1, top)
	var own_all := func(owner: Node) -> void:
		for each: Node in owned:
			each.owner = owner
	change.step(own_all.bind(top), own_all.bind(null))
	if parent != original.get_parent() or edit.index != null:
		_relocate(node, parent, index, change)
	if edit.name and edit.name != node.name:
		_set_name(node, edit.name, change)
	return node


## Refuses a name that the engine would change.
static func is_free(name: String, parent: Node) -> bool:
	if name.strip_edges().is_empty() or name != name.validate_node_name():
		Refusal.raise("bad_name", name)
	elif parent and parent.has_node(name):
		Refusal.raise("name_taken", name, [Targets.path_of(parent)])
	return Refusal.first.is_empty()


static func _set_name(node: Node, name: String, change: Change) -> void:
	References.keep(change, change.step.bind(node.set_name.bind(name), node.set_name.bind(node.name)))


## A container, or the lack of one, changes what a Control stores.
static func _relocate(node: Node, parent: Node, index: int, change: Change) -> void:
	if node is Control:
		var before := Stored.of(node)
		change.step(func() -> void: pass, func() -> void: Stored.restore(node, before, Stored.of(node)))
	References.keep(change, change.place.bind(node, parent, index, node.owner))


static func _insert(node: Node, parent: Node, edit: Dictionary, change: Change) -> Node:
	var index := _index(edit, parent.get_child_count())
	if edit.name and not is_free(edit.name, parent) or Refusal.first:
		return null
	node.name = edit.name if edit.name else _unused(node.name, [parent])
	change.place(node, parent, index, Targets.root())
	return node


static func _index(edit: Dictionary, last: int) -> int:
	if edit.index != null and (edit.index < 0 or edit.index > last):
		Refusal.raise("bad_index", str(edit.index), [last])
	return last if edit.index == null else edit.index


static func _unused(name: String, parents: Array[Node]) -> String:
	var stem := name.rstrip("0123456789")
	var number := maxi(1, name.substr(stem.length()).to_int())
	while parents.any(func(parent: Node) -> bool: return parent.has_node(name)):
		number += 1
		name = stem + str(number)
	return name


static func _instance(name: String) -> Node:
	var scene := Paths.load_resource(name) as PackedScene
	if scene == null:
		return Refusal.raise("wrong_extension", name, Paths.SCENES)
	var seen := {}
	var left: Array[String] = [scene.resource_path]
	while left:
		var path: String = left.pop_back()
		if path == Targets.root().scene_file_path:
			return Refusal.raise("cyclic", scene.resource_path)
		if not seen.has(path) and Paths.is_scene(path):
			seen[path] = true
			left.append_array(Paths.dependencies_of(path))
	var node := scene.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	return node if node else Refusal.raise("cannot_load", scene.resource_path)


## Turns what leads from a copy to the rest of [param twin] toward the real scene.
static func _point_outward(node: Node, copied: Node, twin: Node) -> void:
	var real := func(value: Variant) -> Variant:
		if is_instance_valid(value) and value is Node and value != copied and not copied.is_ancestor_of(value):
			return Targets.root().get_node(twin.get_path_to(value))
		return value
	var state := Stored.of(node)
	for name: String in state:
		if state[name] is Array and state[name].get_typed_builtin() == TYPE_OBJECT:
			state[name].assign(state[name].map(real))
			node.set(name, state[name])
		elif is_instance_valid(state[name]) and state[name] is Node:
			node.set(name, real.call(state[name]))
	for declared: Dictionary in node.get_signal_list():
		for connection: Dictionary in node.get_signal_connection_list(declared.name):
			var old: Callable = connection.callable
			if connection.flags & CONNECT_PERSIST and real.call(old.get_object()) != old.get_object():
				var to := Callable(real.call(old.get_object()), old.get_method())
				var unbound := _unbound_count(old)
				to = to.bindv(old.get_bound_arguments()) if old.get_bound_arguments() else to
				node.connect(declared.name, to.unbind(unbound) if unbound else to, connection.flags)


static func _unbound_count(callable: Variant) -> int:
	if Engine.get_version_info().hex < 0x040400:
		return maxi(0, -callable.get_bound_arguments_count())
	return callable.get_unbound_arguments_count()
