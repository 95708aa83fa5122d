extends RefCounted
## Operations that say where targets are.

const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Shapes := preload("../world/shapes.gd")


## Reports the part of a target that is on screen, in the root viewport's coordinates.
static func on_screen(args: Dictionary) -> Dictionary:
	var found := _placed(args.query)
	if found.code != "ok":
		return found
	var rect := Bounds.seen_rect(found.target)
	var seen := rect.has_area()
	var own := Bounds.rect_of(found.target)
	if not own.has_area():
		var pixel: Variant = Bounds.to_window(Bounds.viewport_of(Bounds.node_of(found.target)), own.position)
		seen = pixel != null
		rect = Rect2(Query.root.get_final_transform().affine_inverse() * pixel if seen else Vector2.ZERO, Vector2.ZERO)
	return { "code": "ok", "value": seen and Shown.is_visible(found.target), "rect": rect if args.measure else Rect2() }


## Reports a target's global position. That of a Control or an item is its middle.
static func position(args: Dictionary) -> Dictionary:
	var found := _placed(args.query)
	if found.code != "ok":
		return found
	var target: Object = found.target
	if target is Node2D or target is Node3D:
		return { "code": "ok", "value": target.global_position }
	return { "code": "ok", "value": _box(target).get_center() }


## Reports the distance to a point, or to the target of another query.
static func distance(args: Dictionary) -> Dictionary:
	var from := position(args)
	var to := position({ "query": args.other }) if args.has("other") else { "code": "ok", "value": args.point }
	if from.code != "ok" or to.code != "ok":
		return from if from.code != "ok" else to.merged({ "other": true })
	if typeof(from.value) != typeof(to.value):
		return { "code": "mixed_spaces" }
	return { "code": "ok", "value": from.value.distance_to(to.value), "detail": str(from.value) }


## Two colliders overlap if their shapes do, whatever their layers. Others do if their boxes do.
static func overlap(args: Dictionary) -> Dictionary:
	var first := _placed(args.query)
	var second := _placed(args.other)
	if first.code != "ok" or second.code != "ok":
		return first if first.code != "ok" else second.merged({ "other": true })
	var a: Object = first.target
	var b: Object = second.target
	if (a is Node3D) != (b is Node3D):
		return { "code": "mixed_spaces" }
	if a is CollisionObject2D and b is CollisionObject2D:
		return { "code": "ok", "value": Shapes.shapes_of(a).any(_touches_2d.bind(a, b)) }
	if a is CollisionObject3D and b is CollisionObject3D and b.collision_layer != 0:
		return { "code": "ok", "value": Shapes.shapes_of(a).any(_touches_3d.bind(a, b)) }
	if a is Node3D:
		return { "code": "ok", "value": _box(a).intersects(_box(b)) }
	return { "code": "ok", "value": Bounds.rect_of(a).intersects(Bounds.rect_of(b)) }


static func _touches_2d(shape: Array, a: CollisionObject2D, b: CollisionObject2D) -> bool:
	return Shapes.shapes_of(b).any(func(other: Array) -> bool:
		return shape[0].collide(a.global_transform * shape[1], other[0], b.global_transform * other[1]))


static func _touches_3d(shape: Array, a: CollisionObject3D, b: CollisionObject3D) -> bool:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = shape[0]
	query.transform = a.global_transform * shape[1]
	query.collide_with_areas = true
	query.collision_mask = b.collision_layer
	return a.get_world_3d().direct_space_state.intersect_shape(query, 256).any(func(hit: Dictionary) -> bool: return hit.collider == b)


static func _box(target: Object) -> Variant:
	if target is Window:
		return Rect2(target.position, target.size)
	var box: Variant = Shapes.world_box(target) if not Bounds.node_of(target) is Window else target.rect()
	if box != null:
		return box
	return AABB(target.global_position, Vector3.ZERO) if target is Node3D else Rect2(target.global_position, Vector2.ZERO)


static func _placed(query: Array) -> Dictionary:
	var found := Query.one(query)
	if found.code == "ok":
		var node := Bounds.node_of(found.target)
		if not (node is CanvasItem or node is Node3D or node is Window):
			return { "code": "no_place" }
	return found
