extends RefCounted
## Operations that say what is where, and what has changed.

const Clock := preload("../core/clock.gd")
const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Baselines := preload("../world/baselines.gd")
const Shapes := preload("../world/shapes.gd")
const State := preload("../world/state.gd")

const MAX_SNAPSHOTS := 8
## The extent of a node is left out if it holds more than this many.
const MAX_MEASURED := 64
const MAX_CAMERAS := 8

## The latest snapshot of each query.
static var _snapshots := Baselines.new(MAX_SNAPSHOTS)


class Snapshot:
	var frame := Clock.frame
	var properties: Array
	var states := {}

	func _init(nodes: Array, wanted: Array) -> void:
		properties = wanted
		for node: Node in nodes:
			states[node.get_instance_id()] = State.read(node, properties)


static func snapshot(args: Dictionary) -> Dictionary:
	var nodes := State.select(args.query)
	var checked := State.check(nodes, args.properties)
	if checked.code != "ok":
		return checked
	var taken := Snapshot.new(nodes, args.properties)
	_snapshots.keep(args.query, taken)
	var listed: Array = nodes.slice(args.offset, args.offset + args.limit).map(func(node: Node) -> Dictionary:
		return taken.states[node.get_instance_id()].merged(_extent(node)))
	return { "code": "ok", "value": { "frame": taken.frame, "count": nodes.size(), "nodes": listed }.merged(_summary(nodes, taken)) }


## Compares with the last snapshot of the same query, and takes its place.
static func changes(args: Dictionary) -> Dictionary:
	var before: Snapshot = _snapshots.find(args.query)
	if before == null:
		return { "code": "no_snapshot" }
	var now := Snapshot.new(State.select(args.query), before.properties)
	_snapshots.keep(args.query, now)
	var lists := { "added": [], "removed": [], "changed": [] }
	for id: int in now.states:
		if not before.states.has(id):
			lists.added.append(now.states[id])
		elif before.states[id] != now.states[id]:
			lists.changed.append(id)
	for id: int in before.states:
		if not now.states.has(id):
			lists.removed.append(before.states[id])
	var result := { "since": before.frame, "frame": now.frame }
	for name: String in lists:
		result[name + "_count"] = lists[name].size()
		result[name] = lists[name].slice(0, args.limit)
	result.changed = result.changed.map(func(id: int) -> Array:
		return [before.states[id], State.changed(before.states[id], now.states[id])])
	return { "code": "ok", "value": result }


## Lists the nodes within a radius of a place, the nearest first.
static func near(args: Dictionary) -> Dictionary:
	var from := _place(args.from)
	if from.code != "ok":
		return from
	var nodes := State.select(args.query)
	if Query.unknown_class:
		return { "code": "unknown_class" }
	var origin: Node = from.get("node")
	var space: Variant = _space(origin) if origin else null
	var placed := nodes.filter(func(node: Node) -> bool: return node is Node3D if from.point is Vector3 else node is CanvasItem)
	if placed.is_empty() and nodes:
		return { "code": "mixed_spaces" if nodes.any(State.is_placed) else "no_place" }
	var found := []
	for i: int in placed.size():
		var node: Node = placed[i]
		var distance: float = _position(node).distance_to(from.point)
		if not distance <= args.radius:
			continue
		if origin and (node == origin or origin.is_ancestor_of(node) or _space(node) != space):
			continue
		# The interface has coordinates of its own, so it counts only if it is asked for.
		if origin or args.query or node is Node3D or node.get_canvas_layer_node() == null:
			found.append(Vector2(distance, i))
	found.sort()
	var listed: Array = found.slice(0, args.limit).map(func(entry: Vector2) -> Dictionary:
		var node: Node = placed[int(entry.y)]
		return { "node": State.read(node, []), "distance": entry.x, "point": _position(node) })
	return { "code": "ok", "value": { "count": found.size(), "hits": listed } }


## Lists the colliders on the line between two places, in the order in which it meets them.
static func ray(args: Dictionary) -> Dictionary:
	var from := _place(args.from)
	var to := _place(args.to)
	if from.code != "ok" or to.code != "ok":
		return from if from.code != "ok" else to
	if typeof(from.point) != typeof(to.point):
		return { "code": "mixed_spaces" }
	var is_3d: bool = from.point is Vector3
	if ProjectSettings.get_setting("physics/%dd/run_on_separate_thread" % (3 if is_3d else 2), false):
		return { "code": "threaded_physics" }
	var origin: Node = from.get("node")
	var within: Node = from.get("node", to.get("node"))
	if within == null:
		var colliders := Query.below(Query.root, "CollisionObject3D" if is_3d else "CollisionObject2D")
		within = colliders[0] if colliders else Query.root
	var viewport := within.get_viewport()
	var space: Object = viewport.find_world_3d().direct_space_state if is_3d else viewport.find_world_2d().direct_space_state
	var query: Object = PhysicsRayQueryParameters3D.new() if is_3d else PhysicsRayQueryParameters2D.new()
	query.from = from.point
	query.to = to.point
	query.collision_mask = args.mask
	query.collide_with_areas = true
	query.hit_from_inside = true
	var passed: Array[RID] = []
	var hits := {}
	var hit: Dictionary = space.intersect_ray(query) if from.point != to.point else {}
	while hit and passed.size() < args.most:
		var node := hit.collider as Node
		# A tile map or a grid map is many bodies, and one hit.
		if not (origin and node and (node == origin or origin.is_ancestor_of(node))) and not hits.has(node if node else hit.rid):
			hits[node if node else hit.rid] = {
				"node": State.read(node, []) if node else { "@class": "RID" }, "point": hit.position, "normal": hit.normal,
				"distance": from.point.distance_to(hit.position), "area": node is Area2D or node is Area3D,
			}
		passed.append(hit.rid)
		query.exclude = passed
		hit = space.intersect_ray(query)
	return { "code": "ok", "value": { "count": hits.size(), "hits": hits.values().slice(0, args.limit), "cut_short": not hit.is_empty() } }


static func _summary(nodes: Array, taken: Snapshot) -> Dictionary:
	var classes := {}
	var groups := {}
	var parents := {}
	var boxes := {}
	var hidden := 0
	for node: Node in nodes:
		var state: Dictionary = taken.states[node.get_instance_id()]
		classes[state["@class"]] = classes.get(state["@class"], 0) + 1
		var parent: String = state["@path"].get_base_dir()
		parents[parent] = parents.get(parent, 0) + 1
		hidden += int(not state.get("visible_in_tree", true))
		for group: String in node.get_groups():
			if not group.begins_with("_"):
				groups[group] = groups.get(group, 0) + 1
		if node is Node2D or node is Node3D:
			var at: Variant = node.global_position
			var key := "bounds_2d" if at is Vector2 else "bounds_3d"
			if at.is_finite():
				boxes[key] = boxes[key].expand(at) if boxes.has(key) else Rect2(at, Vector2.ZERO) if at is Vector2 else AABB(at, Vector3.ZERO)
	var cameras := Query.below(Query.root, "Camera2D") + Query.below(Query.root, "Camera3D")
	cameras = cameras.filter(func(camera: Node) -> bool: return camera.is_current()).slice(0, MAX_CAMERAS)
	return {
		"classes": classes, "groups": groups, "parents": parents, "hidden": hidden, "bounds": boxes,
		"cameras": cameras.map(func(camera: Node) -> Dictionary: return State.read(camera, [])),
	}


## Returns the box around a node in its world, and the part of the screen that shows it.
static func _extent(node: Node) -> Dictionary:
	var extent := {}
	if State.is_placed(node) and _room_left(node, MAX_MEASURED) >= 0:
		var box: Variant = node.get_global_transform() * Bounds.local_rect(node) if node is Control else Shapes.world_box(node)
		var seen := Bounds.seen_rect(node) if box != null and Shown.is_visible(node) else Rect2()
		if box != null:
			extent.world_box = box
		if seen.has_area():
			extent.screen_rect = seen
	return extent


static func _room_left(node: Node, room: int) -> int:
	room -= node.get_child_count()
	for i: int in node.get_child_count():
		if room < 0:
			break
		room = _room_left(node.get_child(i), room)
	return room


## A place is a point, or a query for the node that is there.
static func _place(place: Variant) -> Dictionary:
	if not place is Array:
		return { "code": "ok", "point": place }
	var found := Query.one(place)
	if found.code != "ok":
		return found
	if not (found.target is Node and State.is_placed(found.target)):
		return { "code": "no_place" }
	return { "code": "ok", "node": found.target, "point": _position(found.target) }


static func _position(node: Node) -> Variant:
	return node.get_global_transform() * (node.size / 2.0) if node is Control else node.global_position


## Positions can be compared only within one canvas or one 3D world.
static func _space(node: Node) -> RID:
	return node.get_world_3d().scenario if node is Node3D else node.get_canvas()
