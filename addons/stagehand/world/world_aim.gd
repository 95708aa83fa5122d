extends RefCounted
## Aims at a sprite, a collider, a mesh or a tile, at a point that really hits it.

const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const GuiAim := preload("../input/gui_aim.gd")
const Pointer := preload("../input/pointer.gd")
const Picking := preload("picking.gd")
const Shapes := preload("shapes.gd")

## When no point works, the refusal that comes last here says the most.
const REFUSALS: Array[String] = ["no_shape", "behind_camera", "off_screen", "misses_collider", "hidden_behind", "covered"]
## Each try under the interface costs a mouse event.
const MAX_MOVES := 32


static func aim(target: Object, args: Dictionary) -> Dictionary:
	var node := Bounds.node_of(target)
	if not (node is CanvasItem or node is Node3D):
		return { "code": "no_place" }
	var viewport := node.get_viewport()
	if node is Node3D and viewport.get_camera_3d() == null:
		return { "code": "no_camera" }
	var picker := Picking.picker_for(node) if target is Node else null
	if picker and not viewport.physics_object_picking:
		return { "code": "picking_off", "node": Shown.describe(viewport) }
	if picker and not Picking.is_pickable(picker):
		return { "code": "not_pickable", "node": Shown.describe(picker) }
	var refusal := { "code": "no_shape" }
	var moves := 0
	var candidates := _candidates(target, node)
	if node is CanvasItem and target is Node:
		candidates = _clear_first(candidates, node, picker)
	for candidate: Array in candidates:
		var result := _try(candidate[0], candidate[1], node, picker)
		if result.code == "ok" and moves < MAX_MOVES:
			moves += 1
			result = _move(result, node, candidate[0], args)
			if result.code in ["ok", "not_found"]:
				GuiAim.receiver = node if node is TouchScreenButton else picker if is_instance_valid(picker) else null
				return result
		if REFUSALS.find(result.code) > REFUSALS.find(refusal.code):
			refusal = result
	return refusal


## Returns [part, point of the world] pairs. A node with no shape is aimed at by its origin.
static func _candidates(target: Object, node: Node) -> Array:
	var candidates := []
	for part: Object in Shapes.parts_of(target, true):
		if (part is Node3D) == (node is Node3D):
			candidates.append_array(Shapes.points_on(part).map(func(point: Variant) -> Array: return [part, point]))
	var has_hidden_shape := node.find_children("*", "", true, false).any(func(n: Node) -> bool: return Shapes.local_box(n) != null)
	return candidates if candidates or has_hidden_shape or Shapes.is_collider(node) else [[null, node.global_position]]


## Puts last the points at which another collider, or a sprite drawn on top, may take the click.
static func _clear_first(candidates: Array, node: CanvasItem, picker: Node) -> Array:
	var rect := Shapes.rect_of(node)
	var others := Query.below(node.get_viewport(), "CollisionObject2D").filter(Picking.listens) if picker \
			else Query.below(node.get_viewport(), "Sprite2D") + Query.below(node.get_viewport(), "AnimatedSprite2D")
	var rivals := others.filter(func(other: Node2D) -> bool:
		if other == node or other.is_ancestor_of(node) or node.is_ancestor_of(other) or other.get_canvas() != node.get_canvas():
			return false
		var box: Variant = Shapes.local_box(other) if other.is_visible_in_tree() and (picker or GuiAim.is_behind(node, other)) else null
		return box != null and rect.intersects(other.get_global_transform_with_canvas() * box))
	var is_clear := func(candidate: Array) -> bool:
		return not rivals.any(func(rival: Node2D) -> bool:
			return Picking.has_point(rival, candidate[1]) if picker else Shapes.has_point(rival, candidate[1]))
	return candidates.filter(is_clear) + candidates if rivals else candidates


static func _try(part: Object, world: Variant, node: Node, picker: Node) -> Dictionary:
	var viewport := node.get_viewport()
	var camera := viewport.get_camera_3d() if node is Node3D else null
	if camera and camera.is_position_behind(world):
		return { "code": "behind_camera" }
	var point: Vector2 = camera.unproject_position(world) if camera else node.get_canvas_transform() * world
	var pixel: Variant = Bounds.to_window(viewport, point)
	if pixel == null or camera and not camera.is_position_in_frustum(world):
		return { "code": "off_screen" }
	# The pointer lands on a whole pixel, so that is the point to test.
	point += viewport.get_screen_transform().affine_inverse().basis_xform(pixel.round() - pixel)
	var result := _hits_3d(part, camera, point, world, picker, node) if camera else _hits_2d(part, node, point, picker)
	return result.merged({ "pixel": pixel, "local": point }) if result.code == "ok" else result


static func _hits_2d(part: Object, node: Node, point: Vector2, picker: Node) -> Dictionary:
	var world: Vector2 = node.get_canvas_transform().affine_inverse() * point
	if part and not (Picking.has_point(part, world) if Shapes.is_collider(part) else Shapes.has_point(part, world)):
		return { "code": "no_shape" }
	if picker and picker != part and not Picking.has_point(picker, world):
		return { "code": "misses_collider", "node": Shown.describe(picker) }
	return { "code": "ok" }


static func _hits_3d(part: Object, camera: Camera3D, point: Vector2, world: Vector3, picker: Node, node: Node) -> Dictionary:
	var collider: Node = picker if picker else part if Shapes.is_collider(part) else null
	if collider and Picking.first_hit(camera, point, camera.far, func(other: Node) -> bool: return other == collider) == null:
		return { "code": "misses_collider", "node": Shown.describe(collider) } if collider != part else { "code": "no_shape" }
	var first: Node
	if picker:
		first = Picking.first_hit(camera, point, camera.far, Picking.stops_picking)
	else:
		first = Picking.body_before(camera, world, node)
	return { "code": "hidden_behind", "node": Shown.describe(first) } if first and first != collider else { "code": "ok" }


## Moves the pointer there, and looks for a Control that would keep the click from the world.
static func _move(found: Dictionary, node: Node, part: Object, args: Dictionary) -> Dictionary:
	Pointer.move(found.pixel)
	if not is_instance_valid(node) or not node.is_inside_tree():
		return { "code": "not_found" }
	var blocker := GuiAim.blocker_of(node.get_viewport(), found.local)
	var control := node.get_viewport().gui_get_hovered_control()
	while control and not blocker:
		if GuiAim.filter_of(control) == Control.MOUSE_FILTER_STOP:
			blocker = control
		control = control.get_parent() as Control
	# A TouchScreenButton hears of a touch before the interface does.
	if blocker and not (node is TouchScreenButton or blocker == part or GuiAim.is_carried(blocker, args)):
		return { "code": "covered", "node": Shown.describe(blocker) }
	return { "code": "ok", "mobile": true }
