extends RefCounted
## Operations that compare the nodes that there are with those of an earlier moment.
##
## Nodes are counted by kind, so a scene that was loaded again has leaked nothing, and one
## node that was freed does not hide another that was not.

const Clock := preload("../core/clock.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Baselines := preload("../world/baselines.gd")

const MAX_CHECKS := 16
const MAX_EXAMPLES := 3

static var _checks := Baselines.new(MAX_CHECKS)


class Tally:
	## For each kind, the path of each of its nodes by id.
	var kinds := {}
	var total := 0
	var frame := Clock.frame

	func add(node: Node, above: String) -> void:
		if node.is_queued_for_deletion():
			return
		var path := above + str(node.name)
		var script: Script = node.get_script()
		var source := node.scene_file_path if node.scene_file_path or not script else script.resource_path
		kinds.get_or_add(Shown.class_of(node) + " " + source, {})[node.get_instance_id()] = path
		total += 1
		for child: Node in node.get_children():
			add(child, path + "/")

	## Lists the kinds of which there are more than in [param before].
	func growth(before: Tally, orphan: bool) -> Array:
		var grown := []
		for kind: String in kinds:
			var now: Dictionary = kinds[kind]
			var old: Dictionary = before.kinds.get(kind, {})
			if now.size() > old.size():
				var old_paths := {}
				for path: String in old.values():
					old_paths[path] = true
				var fresh := now.keys().filter(func(id: int) -> bool: return not old.has(id)).map(func(id: int) -> String: return now[id])
				var elsewhere := fresh.filter(func(path: String) -> bool: return not old_paths.has(path))
				grown.append({
					"class": kind.get_slice(" ", 0), "source": kind.substr(kind.find(" ") + 1), "orphan": orphan,
					"count": now.size() - old.size(), "examples": (elsewhere if elsewhere else fresh).slice(0, MAX_EXAMPLES),
				})
		return grown


static func start(args: Dictionary) -> Dictionary:
	if not OS.is_debug_build():
		return { "code": "release_build" }
	_checks.keep(args.name, _take())
	return { "code": "ok" }


static func compare(args: Dictionary) -> Dictionary:
	if _checks.find(args.name) == null:
		return { "code": "no_leak_check", "detail": args.name, "names": _checks.keys() }
	var before: Array[Tally] = _checks.find(args.name)
	var now := _take()
	var leaked := now[0].growth(before[0], false) + now[1].growth(before[1], true)
	if not _can_list_orphans() and now[1].total > before[1].total:
		leaked.append({ "class": "Node", "orphan": true, "count": now[1].total - before[1].total })
	return { "code": "ok", "value": {
		"since_frame": before[0].frame, "nodes_before": before[0].total, "nodes_after": now[0].total,
		"orphans_before": before[1].total, "orphans_after": now[1].total, "leaked": leaked,
	} }


static func stop(args: Dictionary) -> Dictionary:
	_checks.erase(args.name)
	return { "code": "ok" }


## Returns the nodes in the tree, and those outside it.
static func _take() -> Array[Tally]:
	var inside := Tally.new()
	inside.add(Query.root, "/")
	var outside := Tally.new()
	if not _can_list_orphans():
		outside.total = int(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))
		return [inside, outside]
	for id: int in Query.root.call(&"get_orphan_node_ids"):
		var node := instance_from_id(id) as Node
		if node and node.get_parent() == null:
			outside.add(node, "")
	return [inside, outside]


## Before Godot 4.5 they can only be counted.
static func _can_list_orphans() -> bool:
	return Query.root.has_method(&"get_orphan_node_ids")
