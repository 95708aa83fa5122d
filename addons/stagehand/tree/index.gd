extends RefCounted
## Remembers lists of nodes, so that a wait need not walk the whole tree on every frame.
##
## A list is dropped when a node that belongs in it comes or goes, and not for any other.

const MAX_LISTS := 64
## After this many changes without a query, watching costs more than walking would.
const MAX_CHANGES := 2000

static var _tree := Engine.get_main_loop() as SceneTree
static var _lists := {}
static var _changes := 0
## Counts every change to the tree, moves among siblings included.
static var _version := 0


class Entry:
	var nodes: Array
	var belongs: Callable
	var version: int


## Returns what [param find] does, which must be nodes that [param belongs] accepts, in tree order.
## Without [param ordered], nodes that have moved since may be out of place; see [method sorted].
static func list(key: Array, find: Callable, belongs: Callable, ordered: bool = true) -> Array:
	_changes = 0
	var entry: Entry = _lists.get(key)
	if entry == null or ordered and entry.version != _version and not _is_in_order(entry.nodes):
		entry = Entry.new()
		entry.nodes = find.call()
		entry.belongs = belongs
		if _lists.size() >= MAX_LISTS:
			_lists.erase(_lists.keys()[0])
		_lists[key] = entry
		_watch(true)
	entry.version = _version
	return entry.nodes


static func sorted(nodes: Array) -> Array:
	if not _is_in_order(nodes):
		nodes = nodes.duplicate()
		nodes.sort_custom(func(a: Node, b: Node) -> bool: return b.is_greater_than(a))
	return nodes


static func _is_in_order(nodes: Array) -> bool:
	for i: int in range(1, nodes.size()):
		if not nodes[i].is_greater_than(nodes[i - 1]):
			return false
	return true


static func _watch(on: bool) -> void:
	if on != _tree.node_added.is_connected(_on_node):
		for pair: Array in [
			[_tree.node_added, _on_node], [_tree.node_removed, _on_node], [_tree.node_renamed, _forget],
			[_tree.tree_changed, _on_changed],
		]:
			if on:
				pair[0].connect(pair[1])
			else:
				pair[0].disconnect(pair[1])


static func _on_changed() -> void:
	_version += 1


static func _on_node(node: Node) -> void:
	_changes += 1
	for key: Array in _lists.keys():
		if _lists[key].belongs.call(node):
			_lists.erase(key)
	if _lists.is_empty() or _changes > MAX_CHANGES:
		_forget(node)


static func _forget(_node: Node) -> void:
	_lists.clear()
	_watch(false)
