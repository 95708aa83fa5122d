extends RefCounted
## Keeps the scene's node paths, animation tracks and connections right when nodes move or go.

const Change := preload("change.gd")
const Paths := preload("paths.gd")
const Stored := preload("stored.gd")
const Targets := preload("targets.gd")


## Calls [param rearrange], and then points each path at the node that it led to before.
static func keep(change: Change, rearrange: Callable) -> void:
	var holders := []
	var animations := {}
	for node: Node in _saved_nodes():
		var state := Stored.of(node)
		for name: String in state:
			var paths: Array = state[name] if state[name] is Array else [state[name]]
			if paths.any(func(path: Variant) -> bool: return path is NodePath and not path.is_empty()):
				holders.append([node, name, state[name], paths.map(_end_of.bind(node))])
		var origin: Node = node.get_node_or_null(node.root_node) if node is AnimationMixer else null
		for name: StringName in node.get_animation_list() if origin else PackedStringArray():
			var animation: Animation = node.get_animation(name)
			if _can_save(animation):
				animations[animation] = [origin, range(animation.get_track_count()).map(
						func(i: int) -> Node: return _end_of(animation.track_get_path(i), origin))]
	rearrange.call()
	for holder: Array in holders:
		var paths: Array = holder[2].duplicate() if holder[2] is Array else [holder[2]]
		for i: int in paths.size():
			paths[i] = _repointed(paths[i], holder[0], holder[3][i])
		var value: Variant = paths if holder[2] is Array else paths[0]
		if value != holder[2]:
			change.alter(holder[0], holder[0].set.bind(holder[1], value))
	for animation: Animation in animations:
		for i: int in animation.get_track_count():
			var path: NodePath = _repointed(animation.track_get_path(i), animations[animation][0], animations[animation][1][i])
			if path != animation.track_get_path(i):
				change.alter(animation, animation.track_set_path.bind(i, path))


## Ends the connections and exported references from the rest of the scene to a branch that is to go.
static func release(change: Change, top: Node) -> void:
	var is_inside := func(value: Variant) -> bool: return is_instance_valid(value) and value is Node and (value == top or top.is_ancestor_of(value))
	for node: Node in Targets.branch(top):
		for connection: Dictionary in node.get_incoming_connections():
			var source: Signal = connection["signal"]
			if connection.flags & CONNECT_PERSIST and not is_inside.call(source.get_object()):
				cut(change, source, connection.callable, connection.flags)
	for node: Node in _saved_nodes():
		var state := {} if is_inside.call(node) or node.get_script() == null else Stored.of(node)
		for name: String in state:
			if is_inside.call(state[name]):
				change.alter(node, node.set.bind(name, null))
			elif state[name] is Array and state[name].any(is_inside):
				state[name].assign(state[name].map(func(item: Variant) -> Variant: return null if is_inside.call(item) else item))
				change.alter(node, node.set.bind(name, state[name]))


static func cut(change: Change, source: Signal, to: Callable, flags: int) -> void:
	change.step(func() -> void: source.disconnect(to), func() -> void: source.connect(to, flags))


static func _saved_nodes() -> Array[Node]:
	return Targets.branch(Targets.root()).filter(Targets.is_shown)


static func _can_save(animation: Animation) -> bool:
	var file := Paths.file_of(animation)
	return file in ["", Targets.root().scene_file_path] or Paths.extension_of(file) in Paths.RESOURCES


static func _end_of(path: Variant, origin: Node) -> Node:
	if not path is NodePath or path.is_absolute() or path.get_name_count() == 0:
		return null
	var found := origin.get_node_or_null(NodePath(path.get_concatenated_names()))
	return found if found and Targets.is_in_scene(found) else null


static func _repointed(path: Variant, origin: Node, target: Node) -> Variant:
	if target == null or _end_of(path, origin) == target:
		return path
	var is_unique: bool = str(path).begins_with("%") and target.unique_name_in_owner
	var names: String = "%" + target.name if is_unique else str(origin.get_path_to(target))
	return NodePath(names + (":" + path.get_concatenated_subnames() if path.get_subname_count() > 0 else ""))
