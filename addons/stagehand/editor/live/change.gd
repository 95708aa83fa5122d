extends RefCounted
## The steps of one edit or batch. Each is made at once, and kept with its inverse.

const Paths := preload("paths.gd")
const Stored := preload("stored.gd")
const Targets := preload("targets.gd")

## The nodes that came and went. The editor's history frees those that can no longer return.
var added: Array[Node] = []
var removed: Array[Node] = []
## The files whose resources have changed.
var files := {}
var touches_scene := false
var _forward: Array[Callable] = []
var _backward: Array[Callable] = []
## The objects that are being altered, each with its state before that.
var _before := {}


func step(forward: Callable, backward: Callable) -> void:
	_close()
	forward.call()
	touches_scene = true
	_forward.append(forward)
	_backward.append(backward)


## Runs [param work], and keeps what it did to the stored properties of [param object]. A setter
## or a method may change any of them.
func alter(object: Object, work: Callable) -> void:
	alter_all([object], work)


func alter_all(objects: Array, work: Callable) -> void:
	if objects != _before.keys():
		_close()
		for object: Object in objects:
			_before[object] = Stored.of(object)
	work.call()


## Puts a node below a parent, or with null takes it out.
func place(node: Node, parent: Node, index: int, top: Node) -> void:
	var owners := {}
	for each: Node in Targets.branch(node):
		owners[each] = each.owner
	owners[node] = top
	step(_put.bind(node, parent, index, node.name, owners), _put.bind(node, node.get_parent(), node.get_index(), node.name, owners))


func redo() -> void:
	for forward: Callable in _forward:
		forward.call()
	_mark_files()


func undo() -> void:
	_close()
	for i: int in range(_backward.size() - 1, -1, -1):
		_backward[i].call()


func roll_back() -> void:
	undo()
	for node: Node in added:
		if is_instance_valid(node):
			node.free()


## Makes it one step of the editor's history. Returns false if nothing has changed.
func commit(title: String) -> bool:
	_close()
	if _forward.is_empty():
		return false
	var history := manager()
	history.create_action(title, UndoRedo.MERGE_DISABLE, EditorInterface.get_edited_scene_root() if touches_scene else self)
	history.add_do_method(self, &"redo")
	history.add_undo_method(self, &"undo")
	history.add_undo_method(self, &"_mark_files")
	for node: Node in added:
		history.add_do_reference(node)
	for node: Node in removed:
		history.add_undo_reference(node)
	history.commit_action(false)
	_mark_files()
	return true


func _close() -> void:
	for object: Object in _before:
		var after := Stored.of(object)
		if after == _before[object]:
			continue
		var file: String = Paths.file_of(object) if object is Resource else ""
		if file and not Paths.is_scene(file):
			files[file] = load(file)
		else:
			touches_scene = true
		_forward.append(Stored.restore.bind(object, after, _before[object]))
		_backward.append(Stored.restore.bind(object, _before[object], after))
	_before = {}


func _mark_files() -> void:
	for path: String in files:
		Stored.mark_unsaved(files[path])


## A node loses its owner when it leaves the scene, and with that its unique name.
static func _put(node: Node, parent: Node, index: int, name: StringName, owners: Dictionary) -> void:
	if node.get_parent() != parent:
		if node.get_parent():
			for each: Node in owners.keys().filter(is_instance_valid):
				if each.owner and each.owner != node and not node.is_ancestor_of(each.owner):
					each.owner = null
			node.get_parent().remove_child(node)
		node.name = name
		if parent:
			parent.add_child(node, true)
	if parent:
		parent.move_child(node, index)
		for each: Node in owners.keys().filter(is_instance_valid):
			if each.owner != owners[each] and each.is_inside_tree():
				each.owner = owners[each]


static func manager() -> EditorUndoRedoManager:
	var plugin := EditorPlugin.new()
	var history := plugin.get_undo_redo()
	plugin.free()
	return history
