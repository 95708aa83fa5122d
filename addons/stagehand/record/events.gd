extends RefCounted
## Turns input events into the entries of a recording, and back.

const Loader := preload("../core/loader.gd")
const Pointer := preload("../input/pointer.gd")

const TYPES := {
	"InputEventKey": "key", "InputEventMouseButton": "mouse_button", "InputEventMouseMotion": "mouse_motion",
	"InputEventAction": "action", "InputEventScreenTouch": "screen_touch", "InputEventScreenDrag": "screen_drag",
	"InputEventJoypadButton": "joypad_button", "InputEventJoypadMotion": "joypad_motion",
	"InputEventMagnifyGesture": "magnify_gesture", "InputEventPanGesture": "pan_gesture",
}
const MODIFIERS: Array[String] = ["shift", "ctrl", "alt", "meta"]
## An event has some of these.
const FIELDS: Array[String] = [
	"device", "keycode", "physical_keycode", "key_label", "unicode", "location", "echo", "pressed", "canceled",
	"position", "relative", "velocity", "button_index", "button_mask", "double_click", "double_tap", "factor", "delta",
	"pressure", "tilt", "action", "strength", "index", "axis", "axis_value",
]

## The frame on which a motion was last queued, and that motion.
static var _motion_frame := -1
static var _motion: InputEventMouseMotion


## Returns nothing for an event that the engine makes again by itself.
static func entry_for(event: InputEvent) -> Dictionary:
	if not TYPES.has(event.get_class()) or event.device == InputEvent.DEVICE_ID_EMULATION and event is InputEventFromWindow:
		return {}
	var entry := { "type": TYPES[event.get_class()] }
	for field: String in FIELDS:
		if field in event:
			entry[field] = event.get(field)
	for modifier: String in MODIFIERS if event is InputEventWithModifiers else []:
		entry[modifier] = event.get(modifier + "_pressed")
	if event is InputEventKey and (event.keycode or event.physical_keycode):
		entry.key = OS.get_keycode_string(event.keycode if event.keycode else event.physical_keycode)
	return entry


## [param to_window] maps the entry's positions to this window's pixels.
static func play(entry: Dictionary, to_window: Transform2D) -> void:
	var root := (Engine.get_main_loop() as SceneTree).root
	match entry.type:
		"pointer":
			Pointer.place(to_window * _vector(entry.position))
		"resize":
			root.size = _vector(entry.size)
		"joypad_connection":
			Loader.module("ops/input").plug({ "device": entry.device, "connected": entry.connected })
		"scroll":
			var bar := _node_at(root, entry.node) as ScrollBar
			if bar:
				bar.value = entry.value
		_:
			_send(entry, to_window)
			if entry.at_once:
				Input.flush_buffered_events()


## Returns a node's path, with its place among its siblings for a name that the engine made up.
static func address_of(node: Node) -> String:
	if node.get_parent() == null:
		return ""
	return address_of(node.get_parent()).path_join("@%d" % node.get_index(true) if node.name.begins_with("@") else str(node.name))


static func _node_at(node: Node, address: String) -> Node:
	for name: String in address.split("/", false):
		if node and name.begins_with("@"):
			var index := name.substr(1).to_int()
			node = node.get_child(index, true) if index >= 0 and index < node.get_child_count(true) else null
		elif node:
			node = node.get_node_or_null(name)
	return node


static func _send(entry: Dictionary, to_window: Transform2D) -> void:
	var event: InputEvent = ClassDB.instantiate(TYPES.find_key(entry.type))
	for field: String in FIELDS:
		var value: Variant = entry.get(field)
		if value is Dictionary:
			value = _vector(value)
			value = to_window * value if field == "position" else to_window.basis_xform(value) if field in ["relative", "velocity"] else value
		if value != null and field in event:
			event.set(field, value)
	if event is InputEventMouseMotion or event is InputEventScreenDrag:
		event.screen_relative = event.relative
		event.screen_velocity = event.velocity
	if event is InputEventMouse:
		event.global_position = event.position
		Pointer.buttons = event.button_mask
		Pointer.place(event.position)
	elif (event is InputEventScreenTouch or event is InputEventScreenDrag) and event.index == 0 and Input.emulate_mouse_from_touch:
		Pointer.place(event.position)
	if event is InputEventMouseMotion:
		_keep_apart(event)
	Pointer.send(event)
	# It is still in the queue, and has been given the modifiers of the frame before.
	for modifier: String in MODIFIERS if event is InputEventWithModifiers else []:
		event.set(modifier + "_pressed", entry[modifier])


## The queue merges motions that follow each other, unless they name different windows. The
## other name here stands for every window, and there is only one.
static func _keep_apart(motion: InputEventMouseMotion) -> void:
	if not Input.use_accumulated_input and _motion_frame == Engine.get_process_frames() and _motion.window_id == DisplayServer.MAIN_WINDOW_ID:
		motion.window_id = DisplayServer.INVALID_WINDOW_ID
	_motion_frame = Engine.get_process_frames()
	_motion = motion


static func _vector(xy: Dictionary) -> Vector2:
	return Vector2(xy.x, xy.y)
