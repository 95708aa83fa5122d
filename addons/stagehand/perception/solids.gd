extends RefCounted
## Finds the bodies of one 3D world that are sunk into others, or that nothing holds up.

const Query := preload("../tree/query.gd")
const Shapes := preload("../world/shapes.gd")
const Meshes := preload("meshes.gd")
const Stage := preload("stage.gd")

## A heap of bodies in one place has pairs by the square of their number.
const MAX_PAIRS := 2000
## A body is pressed down this far, so that what it rests on pushes back.
const PRESS := 0.004
## A contact carries a body if this share of its push is upward. A wall's is not.
const UPWARD := 0.1
## A body that is this deep in another is stuck there, like a post in the ground.
const STUCK := 0.05
## How far below a floating body the ground is looked for.
const FARTHEST := 1000.0

var _stage: Stage
var _bodies: Dictionary
var _nodes: Array
var _shape_count: int
var _query := PhysicsShapeQueryParameters3D.new()


func _init(world: World3D) -> void:
	var pieces := []
	_nodes = all().filter(func(body: Node3D) -> bool: return body.get_world_3d() == world)
	for body: PhysicsBody3D in _nodes:
		for entry: Array in Shapes.shapes_of(body):
			if not entry[0] is SeparationRayShape3D:
				pieces.append([body, entry[0].get_rid(), body.global_transform * entry[1]])
	for node: Node3D in Query.below(Query.root, "GridMap") + Query.below(Query.root, "CSGShape3D"):
		if node.get_world_3d() == world:
			pieces.append_array(_cells(node) if node.is_class("GridMap") else _carved(node))
	_shape_count = pieces.size()
	_stage = Stage.new(pieces, true)
	_bodies = _stage.bodies_by_node()


## Lists the bodies that take part in physics.
static func all() -> Array:
	return Query.below(Query.root, "PhysicsBody3D").filter(func(body: PhysicsBody3D) -> bool:
		if body is PhysicalBone3D and not body.is_simulating_physics() or not body.global_transform.is_finite():
			return false
		return (body.collision_layer or body.collision_mask) and PhysicsServer3D.body_get_space(body.get_rid()).is_valid())


static func moves(node: Node) -> bool:
	return node is PhysicsBody3D and not node is StaticBody3D


## Returns a body's shapes that have an inside. The engine can test only those against others.
static func convex_shapes(body: PhysicsBody3D) -> Array:
	return Shapes.shapes_of(body).filter(func(entry: Array) -> bool:
		return not (entry[0] is ConcavePolygonShape3D or entry[0] is HeightMapShape3D or entry[0] is WorldBoundaryShape3D or entry[0] is SeparationRayShape3D))


## Returns [body, other, depth] for each pair with one of [param subjects] that is deeper than [param tolerance].
func overlaps(subjects: Dictionary, tolerance: float) -> Array:
	var pairs := {}
	var askers := subjects.keys()
	# A subject cannot ask if it is hollow, nor hear of all that it touches in a large crowd.
	if _shape_count > Stage.MAX_HITS or askers.any(func(body: PhysicsBody3D) -> bool: return convex_shapes(body).size() < Shapes.shapes_of(body).size()):
		askers += _nodes.filter(func(body: PhysicsBody3D) -> bool: return not subjects.has(body))
	for body: PhysicsBody3D in askers:
		for entry: Array in convex_shapes(body):
			_aim(body, entry, Vector3.ZERO)
			var touched := _stage.touching(_query)
			for rid: RID in touched:
				var other: Node3D = touched[rid]
				if not (subjects.has(body) or subjects.has(other)) or not _collide(body, other):
					continue
				var depth := 0.0
				for move: Vector3 in _stage.contacts(_query, rid):
					depth = maxf(depth, move.length())
				if depth > tolerance:
					var pair := [other, body] if pairs.has([other, body]) or not subjects.has(body) else [body, other]
					pairs[pair] = maxf(depth, pairs.get(pair, 0.0))
		if pairs.size() >= MAX_PAIRS:
			break
	return pairs.keys().map(func(pair: Array) -> Array: return pair + [pairs[pair]])


## Returns [body, what is below it or null, how far] for each of [param subjects] that no chain of
## contacts joins to the ground. The ground is whatever is static, and no subject.
func floating(subjects: Dictionary, gap: float) -> Array:
	var carried := {}
	var held := {}
	var pending := subjects.keys()
	var met := subjects.duplicate()
	while pending:
		var body: PhysicsBody3D = pending.pop_back()
		var carriers := _carriers(body, gap)
		if carriers.any(func(other: Node3D) -> bool: return not (subjects.has(other) or moves(other))):
			held[body] = true
			continue
		for other: Node3D in carriers:
			carried.get_or_add(other, []).append(body)
			if not met.has(other):
				met[other] = true
				pending.append(other)
	pending = held.keys()
	while pending:
		for body: Node3D in carried.get(pending.pop_back(), []):
			if not held.has(body):
				held[body] = true
				pending.append(body)
	return subjects.keys().filter(func(body: Node3D) -> bool: return not held.has(body)).map(_drop)


func _carriers(body: PhysicsBody3D, gap: float) -> Array:
	var down := _down(body)
	var found := []
	for entry: Array in convex_shapes(body):
		_aim(body, entry, Vector3.ZERO)
		# A cast passes over what the shape touches already, so that is tried as well.
		var fall := _cast(down * gap)
		for reach: float in [0.0, fall * gap] if fall >= 0.0 else [0.0]:
			_aim(body, entry, down * (reach + PRESS))
			found += _bearers(down)
	for entry: Array in Shapes.shapes_of(body):
		if entry[0] is SeparationRayShape3D:
			var leg: Transform3D = body.global_transform * entry[1]
			found.append(_stage.ray(leg.origin, leg * Vector3(0, 0, entry[0].length) + down * (gap + PRESS)).get("node"))
	for wheel: Node in body.get_children() if body is VehicleBody3D else []:
		if wheel is VehicleWheel3D and wheel.is_in_contact():
			# A grid map or a CSG shape is no body, and then the wheel stands for the ground.
			found.append(wheel.get_contact_body() if wheel.get_contact_body() else wheel)
	return found.filter(func(other: Variant) -> bool: return other != null and other != body)


func _drop(body: PhysicsBody3D) -> Array:
	var down := _down(body)
	var nearest := [body, null, 0.0]
	for entry: Array in convex_shapes(body):
		# A cast is exact only to a share of its length, so each starts where the last was safe.
		var safe := 0.0
		var reach := FARTHEST
		while reach > PRESS:
			_aim(body, entry, down * safe)
			_query.motion = down * reach
			var shares := _stage.state.cast_motion(_query)
			if shares[0] == 1.0:
				break
			safe += reach * shares[0]
			reach *= minf(0.5, (shares[1] - shares[0]) * 1.5)
		_aim(body, entry, down * (safe + reach + PRESS))
		var below := _bearers(down) if reach < FARTHEST else []
		if below and (nearest[1] == null or safe < nearest[2]):
			nearest = [body, below[0], safe]
	return nearest


## Returns what pushes the shape up where it is now, or has it stuck.
func _bearers(down: Vector3) -> Array:
	var touched := _stage.touching(_query)
	var bears := func(move: Vector3) -> bool: return move.length() > STUCK or -move.normalized().dot(down) > UPWARD
	return touched.keys().filter(func(rid: RID) -> bool: return _stage.contacts(_query, rid).any(bears)).map(func(rid: RID) -> Node3D: return touched[rid])


## Returns the share of a motion after which the shape touches something new, or -1.
func _cast(motion: Vector3) -> float:
	_query.motion = motion
	var shares := _stage.state.cast_motion(_query) if motion else PackedFloat32Array([1.0, 1.0])
	return shares[1] if shares[0] < 1.0 else -1.0


func _aim(body: PhysicsBody3D, entry: Array, offset: Vector3) -> void:
	_query.shape_rid = entry[0].get_rid()
	_query.transform = (body.global_transform * entry[1]).translated(offset)
	_query.motion = Vector3.ZERO
	_query.exclude = Array(_bodies.get(body, []), TYPE_RID, &"", null)


static func _down(body: PhysicsBody3D) -> Vector3:
	if body is CharacterBody3D:
		return -body.up_direction
	var gravity: Vector3 = PhysicsServer3D.area_get_param(body.get_world_3d().space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR)
	return gravity.normalized() if gravity else Vector3.DOWN


## Bodies that the game lets pass through each other are not at fault for doing so.
static func _collide(body: PhysicsBody3D, other: Node3D) -> bool:
	if not (body.collision_mask & other.collision_layer or other.collision_mask & body.collision_layer):
		return false
	if not other is PhysicsBody3D:
		return true
	# Listing the exceptions raises an error for each whose body has been freed.
	var was_printing := Engine.print_error_messages
	Engine.print_error_messages = false
	var excepted: bool = other in body.get_collision_exceptions() or body in other.get_collision_exceptions()
	Engine.print_error_messages = was_printing
	return not excepted


static func _cells(map: Node3D) -> Array:
	var pieces := []
	var library: MeshLibrary = map.mesh_library
	var shapes := {}
	for item: int in library.get_item_list() if library and map.collision_layer else PackedInt32Array():
		shapes[item] = library.get_item_shapes(item)
	for cell: Vector3i in map.get_used_cells():
		var listed: Array = shapes.get(map.get_cell_item(cell), [])
		var place: Transform3D = map.global_transform * Transform3D(map.get_cell_item_basis(cell).scaled(Vector3.ONE * map.cell_scale), map.map_to_local(cell))
		for i: int in range(0, listed.size(), 2):
			if listed[i]:
				pieces.append([map, listed[i].get_rid(), place * listed[i + 1]])
	return pieces


static func _carved(node: Node3D) -> Array:
	var pieces := Meshes.pieces_of(node) if node.is_root_shape() and node.use_collision else []
	pieces = pieces.map(func(piece: Array) -> Array: return [node, Meshes.shape_of(piece[0], [], false), piece[1]])
	return pieces.filter(func(piece: Array) -> bool: return piece[1].is_valid())
