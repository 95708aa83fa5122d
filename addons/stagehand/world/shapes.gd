extends RefCounted
## Knows the shapes of things in the 2D and 3D world.

const Shown := preload("../tree/shown.gd")

## A grid of this many points each way is tried on a shape whose middle is not hit.
const GRID := 7
const MAX_PARTS := 16
const MAX_FACES := 32


## Returns what gives a target its shape: itself, or else what it holds.
static func parts_of(target: Object, with_colliders: bool) -> Array:
	if not target is Node:
		return [target]
	var nodes: Array = [target] + target.find_children("*", "", true, false)
	var colliders := nodes.filter(func(n: Node) -> bool: return is_collider(n) and _has_box(n))
	var drawn := nodes.filter(func(n: Node) -> bool: return not is_collider(n) and _has_box(n) and Shown.is_visible(n))
	if not with_colliders:
		return drawn if drawn else colliders
	var parts := [target] if target in drawn else colliders if colliders else drawn
	return parts.slice(0, MAX_PARTS)


static func is_collider(node: Object) -> bool:
	return node is CollisionObject2D or node is CollisionObject3D


## Returns the Rect2 or AABB of a part in its own coordinates, or null if it has none.
static func local_box(part: Object) -> Variant:
	if is_collider(part):
		return _merged(shapes_of(part).map(func(entry: Array) -> Variant: return entry[1] * _shape_box(entry[0])))
	if part is Sprite2D:
		return part.get_rect() if part.texture else null
	if part is AnimatedSprite2D:
		var texture := _frame_of(part)
		return Rect2(part.offset - texture.get_size() * (0.5 if part.centered else 0.0), texture.get_size()) if texture else null
	if part is Polygon2D:
		return _merged(Array(part.polygon).map(func(p: Vector2) -> Rect2: return Rect2(p + part.offset, Vector2.ZERO)))
	if part is TouchScreenButton:
		var size: Vector2 = part.texture_normal.get_size() if part.texture_normal else Vector2.ZERO
		if part.shape:
			return Transform2D(0.0, size / 2.0 if part.shape_centered else Vector2.ZERO) * part.shape.get_rect()
		return Rect2(Vector2.ZERO, size) if size else null
	if part is MeshInstance2D and part.mesh:
		var box: AABB = part.mesh.get_aabb()
		return Rect2(box.position.x, box.position.y, box.size.x, box.size.y)
	if part is Control:
		return Rect2(Vector2.ZERO, part.size)
	if part is GeometryInstance3D and not part is GPUParticles3D and not part is CPUParticles3D:
		return part.get_aabb() if part.get_aabb().has_surface() else null
	return null if part is Node else part.rect()


## Returns a collider's enabled shapes, each as [shape, local transform].
static func shapes_of(collider: Node) -> Array:
	var shapes := []
	for id: int in collider.get_shape_owners():
		for i: int in 0 if collider.is_shape_owner_disabled(id) else collider.shape_owner_get_shape_count(id):
			shapes.append([collider.shape_owner_get_shape(id, i), collider.shape_owner_get_transform(id)])
	return shapes


## Returns the box around a target in its world, or null if it has no shape.
static func world_box(target: Object) -> Variant:
	var node: Node = target if target is Node else target.node()
	var parts := parts_of(target, false).filter(func(part: Object) -> bool: return (part is Node3D) == (node is Node3D))
	return _merged(parts.map(func(part: Object) -> Variant: return _transform_of(part) * local_box(part)))


## Returns the rectangle around a target in its viewport. One without a shape is a point.
static func rect_of(target: Object) -> Rect2:
	var node: Node = target if target is Node else target.node()
	if node is CanvasItem:
		var box: Variant = world_box(target)
		return node.get_canvas_transform() * (box if box != null else Rect2(node.global_position, Vector2.ZERO))
	var camera := node.get_viewport().get_camera_3d()
	if not node is Node3D or camera == null:
		return Rect2()
	var corners := []
	for part: Node in parts_of(target, false).filter(func(part: Node) -> bool: return part is Node3D):
		corners.append_array(range(8).map(func(i: int) -> Vector3: return part.global_transform * local_box(part).get_endpoint(i)))
	corners = corners if corners else [node.global_position]
	corners = corners.filter(func(corner: Vector3) -> bool: return not camera.is_position_behind(corner))
	var rect: Variant = _merged(corners.map(func(corner: Vector3) -> Rect2: return Rect2(camera.unproject_position(corner), Vector2.ZERO)))
	return rect if rect != null else Rect2(-INF, -INF, 0, 0)


## Returns points of the world that may lie on a part, the likeliest first.
static func points_on(part: Object) -> Array:
	var boxes := [[local_box(part), _transform_of(part)]]
	if is_collider(part):
		boxes = shapes_of(part).map(func(entry: Array) -> Array: return [_shape_box(entry[0]), _body_transform(part) * entry[1]])
	var points := []
	for box: Array in boxes.slice(0, MAX_PARTS):
		var local := _spread_2d(box[0]) if box[0] is Rect2 else _spread_3d(part, box[0])
		points.append_array(local.map(func(point: Variant) -> Variant: return box[1] * point))
	return points


## Whether a point of the world is on a 2D part that is not a collider.
static func has_point(part: Object, world: Vector2) -> bool:
	var point: Vector2 = _transform_of(part).affine_inverse() * world
	if not part is Node:
		return part.is_hit(point)
	if part is Sprite2D:
		return part.is_pixel_opaque(point)
	if part is Polygon2D:
		return Geometry2D.is_point_in_polygon(point - part.offset, part.polygon)
	var box: Rect2 = local_box(part)
	if part is AnimatedSprite2D and box.has_point(point):
		var image := _frame_of(part).get_image()
		var share := (point - box.position) / box.size
		share = Vector2(1.0 - share.x if part.flip_h else share.x, 1.0 - share.y if part.flip_v else share.y)
		return image == null or image.is_compressed() or image.get_pixelv(share.min(Vector2.ONE * 0.999) * Vector2(image.get_size())).a > 0.1
	return box.has_point(point)


static func _spread_2d(box: Rect2) -> Array:
	var points := []
	for i: int in GRID * GRID:
		points.append(box.position + box.size * Vector2(i % GRID + 0.5, floori(float(i) / GRID) + 0.5) / GRID)
	points.sort_custom(func(a: Vector2, b: Vector2) -> bool: return a.distance_to(box.get_center()) < b.distance_to(box.get_center()))
	return points


## The middle of a mesh may be a hole, but the middles of its faces are on it.
static func _spread_3d(part: Object, box: AABB) -> Array:
	var points := []
	if part is MeshInstance3D:
		var faces: PackedVector3Array = part.mesh.get_faces()
		var count := floori(faces.size() / 3.0)
		for i: int in range(0, count, maxi(1, floori(float(count) / MAX_FACES))):
			points.append((faces[3 * i] + faces[3 * i + 1] + faces[3 * i + 2]) / 3.0)
		points.sort_custom(func(a: Vector3, b: Vector3) -> bool: return a.distance_to(box.get_center()) < b.distance_to(box.get_center()))
		return points
	for reach: float in [0.0, 0.5, 0.9]:
		for i: int in 8 if reach else 1:
			points.append(box.get_center().lerp(box.get_endpoint(i), reach))
	return points


static func _has_box(node: Node) -> bool:
	return local_box(node) != null


static func _transform_of(part: Object) -> Variant:
	return (part if part is Node else part.node()).get_global_transform()


## Picking sees a body where the physics server has it, which may be a tick from its node.
static func _body_transform(collider: Node) -> Variant:
	if collider is PhysicsBody2D:
		return PhysicsServer2D.body_get_state(collider.get_rid(), PhysicsServer2D.BODY_STATE_TRANSFORM)
	if collider is PhysicsBody3D:
		var body: Transform3D = PhysicsServer3D.body_get_state(collider.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM)
		return Transform3D(body.basis.orthonormalized() * Basis.from_scale(collider.global_basis.get_scale()), body.origin)
	return collider.global_transform


static func _shape_box(shape: Resource) -> Variant:
	return shape.get_rect() if shape is Shape2D else shape.get_debug_mesh().get_aabb()


static func _frame_of(sprite: AnimatedSprite2D) -> Texture2D:
	var frames := sprite.sprite_frames
	return frames.get_frame_texture(sprite.animation, sprite.frame) if frames and frames.has_animation(sprite.animation) else null


static func _merged(boxes: Array) -> Variant:
	return boxes.reduce(func(all: Variant, box: Variant) -> Variant: return all.merge(box))
