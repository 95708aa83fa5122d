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

## The frame on which motions were last queued, and each of those with a copy of it.
static var _motion_frame := -1
static var _motions := {}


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


## Whether playing an entry leaves the game as it is until the next frame.
static func is_queued(entry: Dictionary) -> bool:
	return not (entry.at_once or entry.type in ["resize", "joypad_connection", "scroll", "edit"])


## [param to_window] maps the entry's positions to this window's pixels.
static func play(entry: Dictionary, to_window: Transform2D) -> void:
	var root := (Engine.get_main_loop() as SceneTree).root
	match entry.type:
		"pick", "golden":
			pass
		"pointer":
			Pointer.place(to_window * _vector(entry.position))
		"resize":
			root.size = _vector(entry.size)
		"joypad_connection":
			Loader.module("ops/input").plug({ "device": entry.device, "connected": entry.connected })
		"scroll":
			_scroll(_node_at(root, entry.node), entry.value)
		"edit":
			var field := _node_at(root, entry.node) as LineEdit
			if field and field.has_method(&"edit"):
				field.call(&"edit")
		_:
			_send(entry, to_window)
			if entry.at_once:
				Input.flush_buffered_events()


## Keeps in [param releases] an entry for each input that the entries so far have left down.
static func note_release(entry: Dictionary, releases: Dictionary) -> void:
	var type: String = "screen_touch" if entry.type == "screen_drag" else entry.type
	if entry.pressed == null and entry.axis_value == null and type != "screen_touch":
		return
	var input := [type, entry.device, entry.index, entry.button_index, entry.axis, entry.action, entry.physical_keycode if entry.physical_keycode else entry.keycode]
	releases.erase(input)
	if entry.pressed or entry.axis_value or entry.type == "screen_drag":
		releases[input] = entry.merged({
			"type": type, "pressed": false, "axis_value": 0.0, "button_mask": 0, "echo": false, "double_click": false,
			"at_once": false, "is_in_place": true,
		}, true)


## Returns a node's path, with its place among its siblings for a name that the engine made up.
static func address_of(node: Node) -> String:
	if node.get_parent() == null:
		return ""
	return address_of(node.get_parent()).path_join("@%d" % node.get_index(true) if node.name.begins_with("@") else str(node.name))


static func _scroll(bar: Node, to: float) -> void:
	if bar is ScrollBar:
		bar.value = to
	elif bar is TabBar:
		# Its offset can be moved only by asking for tabs.
		for tab: int in range(maxi(0, int(to)), bar.tab_count):
			if bar.get_tab_offset() != int(to):
				bar.ensure_tab_visible(tab)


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
	if event is InputEventMouseButton and entry.get("is_in_place", false):
		event.position = Pointer.position
	if event is InputEventMouse:
		event.global_position = event.position
		Pointer.buttons = event.button_mask
		Pointer.place(event.position)
	elif (event is InputEventScreenTouch or event is InputEventScreenDrag) and event.index == 0 and Input.emulate_mouse_from_touch:
		Pointer.place(event.position)
	if event is InputEventMouseMotion:
		_send_motion(event)
	else:
		Pointer.send(event)
	# It is still in the queue, and has been given the modifiers of the frame before.
	for modifier: String in MODIFIERS if event is InputEventWithModifiers else []:
		event.set(modifier + "_pressed", entry[modifier])


static func _send_motion(motion: InputEventMouseMotion) -> void:
	if _motion_frame != Engine.get_process_frames():
		_motion_frame = Engine.get_process_frames()
		_motions.clear()
	# The queue merges motions that follow each other, unless they name different windows. The
	# other name here stands for every window, and a launched game has only one.
	if not Input.use_accumulated_input and not Loader.config.attached and _motions.size() % 2 == 1:
		motion.window_id = DisplayServer.INVALID_WINDOW_ID
	_motions[motion] = null
	Pointer.send(motion)
	if Loader.config.attached:
		for queued: InputEvent in _motions:
			_motions[queued] = queued.duplicate()
		var root := (Engine.get_main_loop() as SceneTree).root
		if not root.window_input.is_connected(_restore_motion):
			root.window_input.connect(_restore_motion)


## The pointer of an attached game takes a motion to where it has just been put for the echo of that.
static func _restore_motion(event: InputEvent) -> void:
	for name: StringName in [&"position", &"global_position", &"button_mask", &"relative", &"screen_relative", &"velocity", &"screen_velocity"] if _motions.has(event) else []:
		event.set(name, _motions[event].get(name))


static func _vector(xy: Dictionary) -> Vector2:
	return Vector2(xy.x, xy.y)
