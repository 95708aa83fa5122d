extends RefCounted
## The operation that says what a player sees and points at. Go finds a selector for each.

const Items := preload("../items/items.gd")
const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const GuiAim := preload("../input/gui_aim.gd")

const SCROLLING: Array[String] = ["ScrollContainer", "ItemList", "Tree", "TextEdit"]


## Lists every node in the order of the tree, and says which of them have a part at "point".
static func survey(args: Dictionary) -> Dictionary:
	var places := {}
	var nodes := []
	_add(Query.root, 0, nodes, places)
	var here := _at(args.point)
	var receiver := _receiver(here)
	var scroller := receiver
	while scroller and not SCROLLING.any(scroller.is_class):
		scroller = scroller.get_parent()
	var focused := Shown.focused_window(Query.root).gui_get_focus_owner()
	return { "code": "ok", "value": {
		"nodes": nodes, "clicked": _about(_clicked(here, receiver, args.point), places), "seen": _about(seen_at(args.point), places),
		"scrolled": _about(scroller, places), "focused": _about(focused, places),
	} }


## Returns what a player who points there most likely means, or null.
static func seen_at(point: Vector2) -> Object:
	var here := _at(point)
	var receiver := _receiver(here)
	var item := _item_at(receiver, point)
	if item:
		return item
	var texts := here.filter(func(node: Node) -> bool:
		return Shown.text(node) != null and not (receiver and node is Control and GuiAim.is_behind(node, receiver)))
	var best: Node = null
	for node: Node in texts if texts else here:
		if best == null or Bounds.seen_rect(node).get_area() <= Bounds.seen_rect(best).get_area():
			best = node
	return best


static func _add(node: Node, depth: int, nodes: Array, places: Dictionary) -> void:
	var text := Shown.label(node).strip_edges() if depth else ""
	var groups := node.get_groups().filter(func(group: String) -> bool: return not group.begins_with("_"))
	places[node] = nodes.size()
	nodes.append({
		"depth": depth, "name": str(node.name), "class": Shown.class_of(node), "unique": node.unique_name_in_owner, "text": text,
		"role": Shown.role(node), "hidden": text != "" and not Shown.is_visible(node),
		"properties": [["groups", ", ".join(groups)]] if groups else [],
	})
	for child: Node in node.get_children(node is AcceptDialog or node.get_parent() is AcceptDialog):
		_add(child, depth + 1, nodes, places)


## A part of one of the engine's widgets stands for that widget.
static func _about(target: Object, places: Dictionary) -> Variant:
	if target == null:
		return null
	var node := Bounds.node_of(target)
	while not places.has(node):
		node = node.get_parent()
	if not target is Node:
		return { "index": places[node], "item": target.text.strip_edges(), "role": target.role, "checked": Shown.checked(target) }
	return {
		"index": places[node], "role": Shown.role(node), "text": Shown.text(node), "checked": Shown.checked(node),
		"value": node.value if node is Range else null, "in_world": not Bounds.is_gui(node),
		"place": node.global_position if node is Node2D or node is Node3D else null,
	}


## Lists what is visible at a point, within the topmost window there.
static func _at(point: Vector2) -> Array:
	var window := GuiAim.window_at(Query.root, point, null)
	var scope: Window = window if window else Query.root
	return (Query.below(scope, "CanvasItem") + Query.below(scope, "Node3D")).filter(func(node: Node) -> bool:
		var has_area := node is Control or node is CollisionObject2D or node is CollisionObject3D or node is GeometryInstance3D \
				or node is Sprite2D or node is AnimatedSprite2D or node is Polygon2D or node is TouchScreenButton
		return has_area and node.get_window() == scope and Shown.is_visible(node) and Bounds.seen_rect(node).has_point(point))


## Returns the Control that would get the mouse's events.
static func _receiver(here: Array) -> Node:
	var top: Control = null
	for node: Node in here:
		if node is Control and GuiAim.takes_mouse(node) and (top == null or GuiAim.is_behind(top, node)):
			top = node
	return top


static func _clicked(here: Array, receiver: Node, point: Vector2) -> Object:
	var item := _item_at(receiver, point)
	if item:
		return item
	while receiver is Control:
		if GuiAim.listens(receiver):
			return receiver
		if GuiAim.filter_of(receiver) == Control.MOUSE_FILTER_STOP:
			return null
		receiver = receiver.get_parent()
	for node: Node in here:
		var is_body := node is CollisionObject2D or node is CollisionObject3D
		if node is TouchScreenButton or is_body and (node.has_method(&"_input_event") or node.input_event.get_connections()):
			return node
	return null


static func _item_at(host: Node, point: Vector2) -> Object:
	while host and not Query.item_kind(host):
		host = host.get_parent()
	for item: Object in Items.below(host) if host else []:
		if item.text.strip_edges() and item.is_visible() and Bounds.seen_rect(item).has_point(point):
			return item
	return null
