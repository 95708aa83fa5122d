extends RefCounted
## The operation that gives a trace one moment of the game: its picture and its scene tree.

const Drawing := preload("../draw/drawing.gd")
const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Texts := preload("../record/texts.gd")
const Screen := preload("screen.gd")

const MAX_NODES := 1500
const MAX_TARGETS := 20
const MAX_TEXT := 120
const SHOWN_PROPERTIES: Array[StringName] = [
	&"position", &"size", &"velocity", &"linear_velocity", &"value", &"button_pressed", &"disabled",
	&"animation", &"current_animation", &"playing", &"time_left", &"collision_layer", &"collision_mask",
]


## "side" is the longest that the picture may be. Without "tree", the nodes are left out.
static func take(args: Dictionary) -> Dictionary:
	var moment := { "screen": Query.root.get_visible_rect().size, "nodes": [], "targets": [] }
	if not Drawing.headless:
		var image := Screen.picture()
		var scale := minf(1.0, float(args.side) / maxi(image.get_width(), image.get_height()))
		if scale < 1.0:
			image.resize(maxi(1, int(image.get_width() * scale)), maxi(1, int(image.get_height() * scale)), Image.INTERPOLATE_TRILINEAR)
		moment.picture = image.save_jpg_to_buffer(0.8)
	if args.query:
		moment.targets = Query.best(args.query).slice(0, MAX_TARGETS).map(_rect)
	if args.tree:
		_add(Query.root, 0, moment.nodes)
	return { "code": "ok", "value": moment }


static func _add(node: Node, depth: int, nodes: Array) -> void:
	if nodes.size() < MAX_NODES:
		nodes.append({
			"depth": depth, "name": str(node.name), "class": Shown.class_of(node), "unique": node.unique_name_in_owner,
			"text": Shown.label(node).strip_edges().left(MAX_TEXT) if depth else "", "hidden": not Shown.is_visible(node),
			"rect": _rect(node) if node is Control or node.get_child_count() < 20 else Rect2(), "properties": _properties(node),
		})
		for child: Node in node.get_children(node is AcceptDialog):
			_add(child, depth + 1, nodes)


static func _rect(target: Object) -> Rect2:
	var node := Bounds.node_of(target)
	var rect := Bounds.seen_rect(target) if (node is CanvasItem or node is Node3D or node is Window) and Shown.is_visible(target) else Rect2()
	return rect if rect.is_finite() else Rect2()


## A script's getters are not called, since they can change the game or fail.
static func _properties(node: Node) -> Array:
	var properties := []
	var script: Script = node.get_script()
	if script:
		properties.append(["script", script.resource_path])
	var own: Array[StringName] = []
	for property: Dictionary in script.get_script_property_list() if script else []:
		own.append(StringName(property.name))
		if Texts.variables_of(script).has(property.name):
			properties.append([property.name, _text(node.get(property.name))])
	for name: StringName in SHOWN_PROPERTIES:
		if not name in own and name in node:
			properties.append([str(name), _text(node.get(name))])
	var groups := node.get_groups().filter(func(group: String) -> bool: return not group.begins_with("_"))
	if groups:
		properties.append(["groups", ", ".join(groups)])
	return properties


static func _text(value: Variant) -> String:
	if typeof(value) == TYPE_OBJECT:
		return "null" if not is_instance_valid(value) else str(value.name) if value is Node else value.get_class()
	if typeof(value) >= TYPE_DICTIONARY:
		var items: Array = [] if value.size() > 20 else value.values() if value is Dictionary else Array(value)
		if value.size() > 20 or items.any(func(item: Variant) -> bool: return typeof(item) >= TYPE_OBJECT):
			return "%s of %d" % [type_string(typeof(value)), value.size()]
	return str(value).left(MAX_TEXT)
