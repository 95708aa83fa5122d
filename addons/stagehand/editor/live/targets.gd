extends RefCounted
## Finds the node or resource that a client names, and makes new ones.

const Coercion := preload("../../core/coercion.gd")
const Paths := preload("paths.gd")
const Refusal := preload("refusal.gd")

const MAX_NAMES := 5000

## The ids that have been given out. No other reaches an object, so the editor's own stay out of reach.
static var _handles := {}


static func root() -> Node:
	var found := EditorInterface.get_edited_scene_root()
	return found if found else Refusal.raise("no_open_scene")


static func handle_of(object: Object) -> String:
	_handles[object.get_instance_id()] = true
	return "@%d" % object.get_instance_id()


static func path_of(target: Node) -> String:
	return str(root().get_path_to(target))


static func is_handle(name: String) -> bool:
	return name.begins_with("@") and name.substr(1).is_valid_int()


static func is_file(name: String) -> bool:
	return name.begins_with("res://") or name.begins_with("uid://")


static func is_in_scene(target: Node) -> bool:
	var top := EditorInterface.get_edited_scene_root()
	return top != null and (target == top or top.is_ancestor_of(target))


## Whether the Scene dock shows a node: one within an instance only if that is editable.
static func is_shown(target: Node) -> bool:
	var top := root()
	return target == top or target.owner == top or target.owner != null and top.is_editable_instance(target.owner)


## Returns a node's index in a packed scene, or -1.
static func index_in(state: SceneState, target: Node) -> int:
	var path := path_of(target)
	for i: int in state.get_node_count():
		if str(state.get_node_path(i)).trim_prefix("./") == path:
			return i
	return -1


## Takes a node's path, a handle or a resource's file.
static func object(name: String) -> Object:
	name = name.trim_prefix('SubResource("').trim_prefix('Resource("').trim_suffix('")') # As a value names it.
	if is_file(name):
		return Paths.load_resource(name)
	if not is_handle(name):
		return _by_path(name)
	var id := name.substr(1).to_int()
	var found := instance_from_id(id) if _handles.has(id) else null
	return found if found and (not found is Node or is_in_scene(found)) else Refusal.raise("stale_handle", name)


static func node(name: String) -> Node:
	var found := object(name)
	return found if found is Node else Refusal.raise("not_a_node", name)


## Returns a node that the scene's file can hold changes to.
static func editable(target: Node) -> Node:
	var top := root()
	var at := target
	while at and at != top:
		at = at.owner
		if at == null:
			return Refusal.raise("not_saved", path_of(target))
		if at != top and not top.is_editable_instance(at):
			return Refusal.raise("in_instance", path_of(target), [at.scene_file_path])
	return target


## Returns a node that this scene itself has made, and so can rename, move or remove.
static func own(name: String) -> Node:
	var target := editable(node(name))
	if target == null:
		return null
	if target == root():
		return Refusal.raise("is_root")
	if target.owner != root():
		return Refusal.raise("in_instance", path_of(target), [target.owner.scene_file_path])
	var base := packed().get_state().get_node_instance(0)
	while base:
		var state := base.get_state()
		if index_in(state, target) >= 0:
			return Refusal.raise("inherited", path_of(target), [base.resource_path])
		base = state.get_node_instance(0)
	return target


## The scene as it would be saved.
static func packed() -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(root())
	return scene


## Returns [param top] and all below it.
static func branch(top: Node) -> Array[Node]:
	var all: Array[Node] = [top]
	all.append_array(top.find_children("*", "", true, false))
	return all


## Makes an object of an engine class or a class_name that extends [param base].
static func make(type: String, base: StringName) -> Object:
	var script := Coercion.global_class(type)
	var native := script.get_instance_base_type() if script else StringName(type)
	if not ClassDB.class_exists(native):
		return Refusal.raise("no_class", type, class_names(base))
	if ClassDB.is_parent_class(native, &"Script"):
		return Refusal.raise("code_in_value")
	if not ClassDB.is_parent_class(native, base):
		return Refusal.raise("wrong_class", type, [base])
	if not ClassDB.can_instantiate(native) or _is_editors(native):
		return Refusal.raise("abstract_class", type, Array(ClassDB.get_inheriters_from_class(native)).filter(ClassDB.can_instantiate))
	var made: Object = ClassDB.instantiate(native)
	if script:
		made.set_script(script)
	return made


static func class_names(base: StringName) -> Array:
	return Array(ClassDB.get_inheriters_from_class(base)) + ProjectSettings.get_global_class_list().map(
			func(entry: Dictionary) -> String: return entry["class"])


## A game does not have these.
static func _is_editors(type: StringName) -> bool:
	const API_EDITOR := 1
	return ClassDB.has_method(&"class_get_api_type") and ClassDB.call(&"class_get_api_type", type) == API_EDITOR


static func _by_path(path: String) -> Node:
	var top := root()
	if top == null:
		return null
	var found := top.get_node_or_null(path) if path and not path.begins_with("/") and ":" not in path else null
	if found and is_in_scene(found):
		return found
	return Refusal.raise("no_node", path, ["."] + top.find_children("*").slice(0, MAX_NAMES).map(path_of))
