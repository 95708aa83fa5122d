extends RefCounted
## Operations that say what is wrong with a 3D scene, and what its camera sees.

const Loader := preload("../core/loader.gd")
const Drawing := preload("../draw/drawing.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Shapes := preload("../world/shapes.gd")
const Beam := preload("../perception/beam.gd")
const Meshes := preload("../perception/meshes.gd")
const Sight := preload("../perception/sight.gd")
const Solids := preload("../perception/solids.gd")
const Screen := preload("screen.gd")

const VIEWS := {
	"wireframe": RenderingServer.VIEWPORT_DEBUG_DRAW_WIREFRAME, "overdraw": RenderingServer.VIEWPORT_DEBUG_DRAW_OVERDRAW,
	"lighting": RenderingServer.VIEWPORT_DEBUG_DRAW_LIGHTING,
}
const SIGHTS: Array[String] = ["outside", "occluded", "visible"]


static func overlaps(args: Dictionary) -> Dictionary:
	return _check_bodies(args, func(body: PhysicsBody3D) -> bool: return not Shapes.shapes_of(body).is_empty(), "overlapping")


static func floating(args: Dictionary) -> Dictionary:
	return _check_bodies(args, func(body: PhysicsBody3D) -> bool: return not Solids.convex_shapes(body).is_empty(), "floating")


## Says of each thing whether its camera sees it. With "one", the query must have one match.
static func view(args: Dictionary) -> Dictionary:
	var things := _things(args, Meshes.all().filter(func(node: Node3D) -> bool: return not Meshes.pieces_of(node).is_empty()), "mesh")
	if things.code != "ok":
		return things
	var sights := {}
	var found := { "visible": [], "occluded": [], "outside": [], "hidden": [] }
	for node: Node in things.parts:
		var parts: Array = things.parts[node]
		var camera := Sight.camera_for(parts[0])
		if camera == null:
			continue
		if not sights.has(camera):
			sights[camera] = Sight.new(camera)
		var sight: Sight = sights[camera]
		var state := SIGHTS[sight.reach(parts)] if parts.any(sight.takes) else "hidden"
		var distance := camera.global_position.distance_to(_position(node, parts[0]))
		found[state].append([node, sight.blocker if state == "occluded" else null, distance, state, parts[0]])
	if sights.is_empty():
		return { "code": "no_camera" }
	var sorted := []
	for list: Array in found.values():
		sorted += _sorted(list, 1.0)
	return _report(args, sorted.size(), sorted)


static func unlit(args: Dictionary) -> Dictionary:
	var shaded := Meshes.all().filter(func(node: Node3D) -> bool:
		return Meshes.is_drawn(node) and Meshes.pieces_of(node).any(func(piece: Array) -> bool: return Meshes.is_shaded(node, piece[0])))
	var things := _things(args, shaded, "visible mesh that takes light")
	if things.code != "ok":
		return things
	var stages := {}
	var beams := Beam.lights().map(func(light: Light3D) -> Beam: return Beam.new(light, stages))
	var found := []
	for node: Node in things.parts:
		var parts: Array = things.parts[node]
		var box := _box_around(parts)
		var blocker: Node3D = null
		var is_lit := false
		for beam: Beam in beams:
			if beam.covers(box):
				is_lit = beam.reach(parts) == Beam.Result.REACHED
				blocker = blocker if blocker else beam.blocker
				if is_lit:
					break
		if not is_lit:
			found.append([node, blocker, 0.0, "shadowed" if blocker else "unreached", parts[0]])
	return _report(args, things.parts.size(), found)


static func picture(args: Dictionary) -> Dictionary:
	if Drawing.headless:
		return { "code": "headless" }
	var camera := Sight.camera_for(Query.root)
	if camera == null:
		return { "code": "no_3d_view" }
	# This renderer draws the usual picture for a view that it lacks.
	if Screen.renderer({}).value == "gl_compatibility" and (args.view == "wireframe" or Engine.get_version_info().hex < 0x040600):
		return { "code": "no_debug_view", "detail": args.view }
	var image: Image = Loader.module("draw/debug_view").picture(camera, VIEWS[args.view])
	return { "code": "ok", "size": image.get_size(), "pixels": image.get_data() }


static func _check_bodies(args: Dictionary, can_check: Callable, state: String) -> Dictionary:
	var bodies := Solids.all().filter(can_check)
	# The static parts of a level run into each other, and hang in the air, by design.
	var things := _things(args, bodies, "3D body with a shape") if args.query else _things(args, bodies.filter(Solids.moves), "3D body that can move")
	if things.code != "ok":
		return things
	var worlds := {}
	for parts: Array in things.parts.values():
		for body: PhysicsBody3D in parts:
			worlds.get_or_add(body.get_world_3d(), {})[body] = true
	var found := []
	var checked := 0
	for world: World3D in worlds:
		var solids := Solids.new(world)
		checked += worlds[world].size()
		found += solids.overlaps(worlds[world], args.tolerance) if state == "overlapping" else solids.floating(worlds[world], args.tolerance)
	var result := _report(args, checked, _sorted(found.map(func(entry: Array) -> Array: return entry + [state, entry[0]]), -1.0))
	result.value.cut_short = state == "overlapping" and found.size() >= Solids.MAX_PAIRS
	return result


## Returns { code, parts }: for each match, the candidates at or below it. With no query, each
## candidate is a thing of its own.
static func _things(args: Dictionary, candidates: Array, kind: String) -> Dictionary:
	if ProjectSettings.get_setting("physics/3d/run_on_separate_thread", false):
		return { "code": "threaded_physics" }
	var parts := {}
	if args.query.is_empty() and not args.has("one"):
		for node: Node in candidates:
			parts[node] = [node]
	else:
		var matches := [] if args.has("one") else Query.all(args.query)
		if matches.is_empty():
			var found := Query.one(args.query)
			if found.code != "ok":
				return found
			matches = [found.target]
		for target: Object in matches:
			parts[target] = []
		for node: Node in candidates:
			var above := node
			while above:
				if parts.has(above):
					parts[above].append(node)
				above = above.get_parent()
		for target: Object in matches:
			if parts[target].is_empty():
				parts.erase(target)
	return { "code": "ok", "parts": parts } if parts else { "code": "nothing_in_3d", "detail": kind }


static func _box_around(parts: Array) -> AABB:
	var box: Variant = null
	for node: Node3D in parts:
		for piece: Array in Meshes.pieces_of(node):
			box = Meshes.box_of(piece) if box == null else box.merge(Meshes.box_of(piece))
	return box


static func _position(node: Node, part: Node3D) -> Vector3:
	return node.global_position if node is Node3D else part.global_position


## Sorts by distance, and keeps the order of equals.
static func _sorted(found: Array, direction: float) -> Array:
	var keys := PackedVector2Array()
	for i: int in found.size():
		keys.append(Vector2(found[i][2] * direction, i))
	keys.sort()
	return Array(keys).map(func(key: Vector2) -> Array: return found[int(key.y)])


## Each entry is [node, other node or null, distance, state, one of the node's parts].
static func _report(args: Dictionary, checked: int, found: Array) -> Dictionary:
	var counts := {}
	for entry: Array in found:
		counts[entry[3]] = counts.get(entry[3], 0) + 1
	var listed := found.slice(0, args.limit).map(func(entry: Array) -> Dictionary:
		return {
			"path": str(entry[0].get_path()), "class": Shown.class_of(entry[0]), "position": _position(entry[0], entry[4]),
			"other": str(entry[1].get_path()) if entry[1] else "", "distance": roundf(entry[2] * 1000.0) / 1000.0, "state": entry[3],
		})
	return { "code": "ok", "value": { "checked": checked, "counts": counts, "found": listed, "omitted": found.size() - listed.size() } }
