extends RefCounted
## Operations that describe nodes as the scene tree has them, for tools.

const Clock := preload("../core/clock.gd")
const Values := preload("../core/values.gd")
const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Outline := preload("outline.gd")
const PropertyPath := preload("../world/property_path.gd")


## Nodes in tree order, as columns, which cost far less than a dictionary for each.
class Listing:
	var args: Dictionary
	var depths := PackedInt32Array()
	var names := PackedStringArray()
	var classes := PackedStringArray()
	var properties := []
	var access := []
	var count := 0

	func add(node: Node, depth: int) -> void:
		count += 1
		if depth <= args.depth:
			depths.append(depth)
			names.append(node.name)
			classes.append(node.get_class())
			if args.properties:
				properties.append(read(node))
			if args.access:
				access.append(describe(node))
		if args.depth > 0 and node.get_child_count() > 0:
			for child: Node in node.get_children():
				add(child, depth + 1)

	func read(node: Node) -> Dictionary:
		var found := {}
		for name: String in args.properties:
			var walk := PropertyPath.walk(node, name)
			if walk.code == "ok" and (args.nulls or walk.values[-1] != null):
				found[name] = walk.values[-1]
		return found

	func describe(node: Node) -> Dictionary:
		var entry := Outline.entry_of(node)
		var state := { "hidden": not Shown.is_visible(node), "focused": Shown.is_focused(node) }
		state.focusable = node is Control and node.focus_mode != Control.FOCUS_NONE
		if node is BaseButton:
			state.merge({ "disabled": node.disabled, "pressed": node.button_pressed })
		if Shown.checked(node) != null:
			state.checked = Shown.checked(node)
		if node is LineEdit or node is TextEdit:
			state.editable = node.editable
		var description: Variant = node.get(&"accessibility_description")
		return {
			"role": Shown.role(node), "state": state, "description": description if description is String else "",
			"name": entry.name if entry.name and node != Query.root else str(node.name),
			"value": String.num(node.value) if node is Range else entry.get("value", ""),
		}


## Lists the first "limit" matches, each down to "depth".
static func list(args: Dictionary) -> Dictionary:
	var found := Query.all(args.query).filter(func(target: Object) -> bool: return target is Node)
	var listing := Listing.new()
	listing.args = args
	var paths := PackedStringArray()
	var sizes := PackedInt32Array()
	for node: Node in found.slice(0, args.limit):
		listing.count = 0
		listing.add(node, 0)
		paths.append(str(node.get_path()))
		sizes.append(listing.count)
	var result := Values.result(listing.properties)
	if result.code == "ok":
		result.count = found.size()
		result.value = {
			"paths": paths, "sizes": sizes, "depths": listing.depths, "names": listing.names, "classes": listing.classes,
			"properties": result.value, "access": listing.access,
		}
	return result


## Reports a Control's middle, or the origin of a node in the world, in the root viewport.
static func point(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	var node := Bounds.node_of(found.target)
	if not (node is CanvasItem or node is Node3D or node is Window):
		return { "code": "no_place" }
	var at: Vector2 = node.get_global_transform_with_canvas().origin if node is Node2D else Bounds.rect_of(found.target).get_center()
	var pixel: Variant = Bounds.to_window(Bounds.viewport_of(node), at)
	if pixel == null:
		return { "code": "off_screen" }
	return { "code": "ok", "point": Query.root.get_final_transform().affine_inverse() * pixel }


static func state(_args: Dictionary) -> Dictionary:
	var tree := Query.root.get_tree()
	return { "code": "ok", "value": {
		"scene": tree.current_scene.scene_file_path if tree.current_scene else "", "paused": tree.paused,
		"fps": Clock.FRAME_RATE if Clock.lockstep else Engine.get_frames_per_second(),
		"physics_ticks": Engine.get_physics_frames(), "window_size": Query.root.size,
	} }
