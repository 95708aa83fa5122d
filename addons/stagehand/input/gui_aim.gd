extends RefCounted
## Aims at a Control, a Window or an item of one, and asks the engine what is under the pointer.

const Loader := preload("../core/loader.gd")
const Clock := preload("../core/clock.gd")
const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Pointer := preload("pointer.gd")

## Where to try within the visible part, as shares of its size, the middle first.
const SPOTS: Array[Vector2] = [
	Vector2(0.5, 0.5), Vector2(0.2, 0.5), Vector2(0.8, 0.5), Vector2(0.5, 0.2), Vector2(0.5, 0.8),
	Vector2(0.15, 0.15), Vector2(0.85, 0.15), Vector2(0.15, 0.85), Vector2(0.85, 0.85),
]

## The node that the last successful aim found will get a press, or null.
static var receiver: Node
## Where the target lay when it was last seen to move, and the frame and tick of that.
static var _rest := []
static var _rest_frame := 0
static var _rest_tick := 0
static var _last_look := 0
static var _has_moved := false


static func aim(target: Object, args: Dictionary) -> Dictionary:
	var node := Bounds.node_of(target)
	var item: Object = null if target is Node else target
	if item and item.reveal():
		return { "code": "scrolling" }
	var transform := Bounds.transform_of(target)
	var local := Bounds.local_rect(target)
	if not (transform * local).has_area():
		return { "code": "no_size" }
	if args.get("still", true) and not _is_still([node, transform, local]):
		return { "code": "moving" if _has_moved else "settling" }
	if args.has("at"):
		local = Rect2(local.position + args.at, Vector2.ZERO)
	if _scroll_to(node, transform * local):
		return { "code": "scrolling" }
	var viewport := Bounds.viewport_of(node)
	var points := _points(item, transform, local, Bounds.clip_of(node))
	# The game passes the pointer on to a surface a tick later, so one try has to do.
	var on_surface := Bounds.is_on_surface(viewport)
	var refusal := { "code": "off_screen" }
	var blocked := Rect2()
	for point: Vector2 in points.slice(0, 1) if on_surface else points:
		var pixel: Variant = null if blocked.has_point(point) else Bounds.to_window(viewport, point)
		if pixel == null:
			refusal = Loader.module("world/surface").refusal if on_surface else refusal
			continue
		Pointer.move(pixel, args.has("at"))
		if not is_instance_valid(node) or not node.is_inside_tree():
			return { "code": "not_found" }
		var result := _hit(node, point, args)
		if result.code == "ok" and item and not item.is_hit(transform.affine_inverse() * point):
			result = { "code": "not_reached" }
		if result.code == "ok":
			result.mobile = on_surface
			return result
		if refusal.code == "off_screen":
			refusal = result
			if result.code == "covered" and receiver and receiver.get_viewport() == viewport and not receiver.is_ancestor_of(node):
				blocked = Bounds.rect_of(receiver)
	return refusal


## Returns the points of the viewport to try, the best first.
static func _points(item: Object, transform: Transform2D, local: Rect2, clip: Rect2) -> Array:
	var own: Array = item.points() if item else [] if local.has_area() else [local.position]
	if own:
		return own.map(func(point: Vector2) -> Vector2: return transform * point).filter(clip.has_point)
	var seen := (transform * local).intersection(clip)
	var points := SPOTS.map(func(spot: Vector2) -> Vector2: return seen.position + seen.size * spot) if seen.has_area() else []
	return points.filter(func(point: Vector2) -> bool: return local.has_point(transform.affine_inverse() * point))


## Whether a node is what a drag has picked up, which may well follow the pointer.
static func is_carried(node: Node, args: Dictionary) -> bool:
	var carried := instance_from_id(args.get("carrying", 0)) as Node
	return carried != null and (carried == node or carried.is_ancestor_of(node))


## Whether something in the game acts on the mouse events that reach this Control.
static func listens(control: Control) -> bool:
	if control is BaseButton or control is Slider or control is ScrollBar or control is LineEdit or control is TextEdit:
		return true
	if control is ItemList or control is Tree or control is TabBar or control is MenuBar:
		return true
	return control.has_method(&"_gui_input") or not control.gui_input.get_connections().is_empty()


static func takes_mouse(control: Control) -> bool:
	return filter_of(control) != Control.MOUSE_FILTER_IGNORE


## Still means that a frame and a physics tick, all of them watched, have not moved it.
static func _is_still(place: Array) -> bool:
	if place != _rest or Clock.frame > _last_look + 1:
		_has_moved = Clock.frame == _last_look + 1 and not _rest.is_empty() and is_same(_rest[0], place[0])
		_rest = place
		_rest_frame = Clock.frame
		_rest_tick = Engine.get_physics_frames()
	_last_look = Clock.frame
	return Clock.frame > _rest_frame and Engine.get_physics_frames() > _rest_tick


## Scrolls the innermost container that hides some of [param rect]. Returns whether it did.
static func _scroll_to(node: Node, rect: Rect2) -> bool:
	var outer := node.get_parent()
	while node is CanvasItem and outer is CanvasItem and not node.top_level:
		if outer is ScrollContainer and not node is ScrollBar:
			var shown := Rect2(Vector2.ZERO, outer.size)
			var inner := Bounds.transform_of(outer).affine_inverse() * rect
			var bars: Array[ScrollBar] = [outer.get_h_scroll_bar(), outer.get_v_scroll_bar()]
			for axis: int in 2:
				shown.size[1 - axis] -= bars[axis].size[1 - axis] if bars[axis].visible else 0.0
			for axis: int in 2:
				var before := bars[axis].value
				var offset := inner.get_center()[axis] - shown.get_center()[axis]
				var spare := (shown.size[axis] - inner.size[axis]) / 2.0
				# What is too large to fit stays where it is, as long as it fills half the view.
				if absf(offset) > (maxf(spare, shown.size[axis] / 4.0) if spare >= 0.0 else inner.size[axis] / 2.0) + 1.0:
					bars[axis].value += roundf(offset)
				if bars[axis].value != before:
					return true
		node = outer
		outer = outer.get_parent()
	var viewport := node.get_viewport()
	if viewport is SubViewport and viewport.get_parent() is SubViewportContainer:
		return _scroll_to(viewport.get_parent(), Bounds.outward(viewport) * rect)
	return false


## Says whether the pointer, which has just moved to [param point], is on a node.
static func _hit(node: Node, point: Vector2, args: Dictionary) -> Dictionary:
	var viewport := Bounds.viewport_of(node)
	receiver = viewport.gui_get_hovered_control()
	if receiver == null or viewport is SubViewport:
		var blocker := blocker_of(viewport, point)
		if blocker:
			receiver = null
			return { "code": "covered", "node": Shown.describe(blocker) }
	var result := { "code": "ok" }
	if node is Window or receiver and is_carried(receiver, args):
		receiver = null
	elif not takes_mouse(node) and listens(node):
		return { "code": "ignores_mouse" }
	elif receiver and receiver != node and not _may_receive_for(node):
		return { "code": "covered", "node": Shown.describe(receiver) }
	elif receiver == null and takes_mouse(node):
		return { "code": "not_reached" }
	# The press is for the innermost Control that acts on it.
	while receiver and not listens(receiver) and filter_of(receiver) != Control.MOUSE_FILTER_STOP and receiver.get_parent() is Control:
		receiver = receiver.get_parent()
	return result


## Whether the hovered Control is a fair stand-in for a target that it is not.
static func _may_receive_for(target: Control) -> bool:
	if not target.is_ancestor_of(receiver):
		# A caption lets the mouse through to what is behind it.
		return not takes_mouse(target) and is_behind(receiver, target)
	var guards := listens(target) or _drags(target)
	var child: Node = receiver
	while child != target:
		var is_part: bool = child.owner == null and not child in child.get_parent().get_children()
		if child is Control and not is_part:
			if guards and (filter_of(child) == Control.MOUSE_FILTER_STOP or child is BaseButton):
				return false
			if (listens(child) or _drags(child)) and not _only_wraps(target, child):
				return false
		child = child.get_parent()
	return true


static func _drags(control: Control) -> bool:
	return control.has_method(&"_get_drag_data") or control.has_method(&"_can_drop_data")


## A container that lets the mouse through stands for its one control.
static func _only_wraps(target: Control, child: Control) -> bool:
	if filter_of(target) == Control.MOUSE_FILTER_STOP and not target is PanelContainer:
		return false
	return Query.below(target, "Control").all(func(other: Control) -> bool:
		return other == child or child.is_ancestor_of(other) or not (listens(other) and other.is_visible_in_tree()))


## Whether one item is drawn before another.
static func is_behind(item: CanvasItem, other: CanvasItem) -> bool:
	var depths := [item, other].map(_depth)
	return depths[0] < depths[1] if depths[0] != depths[1] else other.is_greater_than(item)


static func _depth(item: CanvasItem) -> Vector2i:
	var depth := Vector2i(item.get_canvas_layer_node().layer if item.get_canvas_layer_node() else 0, 0)
	while item:
		depth.y += item.z_index
		item = item.get_parent() as CanvasItem if item.z_as_relative else null
	return depth


## Returns the window or outer Control that keeps the pointer from a point of a viewport.
static func blocker_of(viewport: Viewport, point: Vector2, above: Window = null) -> Node:
	var window := window_at(viewport, point, above)
	if window:
		return window
	if viewport == Query.root or Bounds.is_texture(viewport):
		return null
	var outer := Bounds.outer_of(viewport)
	var hovered := outer.gui_get_hovered_control()
	if viewport is SubViewport and hovered and hovered != viewport.get_parent():
		return hovered
	return blocker_of(outer, Bounds.outward(viewport) * point, viewport as Window)


## Returns a window at a point of a viewport that lies above [param above], or null.
static func window_at(viewport: Viewport, point: Vector2, above: Window) -> Window:
	var windows := viewport.get_embedded_subwindows()
	for window: Window in windows.slice(windows.find(above) + 1):
		var title := 0 if window.borderless else window.get_theme_constant(&"title_height")
		if not window.mouse_passthrough and Rect2(window.position, window.size).grow_side(SIDE_TOP, title).has_point(point):
			return window
	return null


static func filter_of(control: Control) -> int:
	var has_override := control.has_method(&"get_mouse_filter_with_override")
	return control.call(&"get_mouse_filter_with_override") if has_override else control.mouse_filter
