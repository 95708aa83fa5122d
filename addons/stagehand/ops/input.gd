extends RefCounted
## Operations that send the player's input.

const Loader := preload("../core/loader.gd")
const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Pointer := preload("../input/pointer.gd")
const Devices := preload("../shims/devices.gd")


## Queues events for the next frame. Each is a class name and its properties. [param note] is told of each.
static func send(args: Dictionary, note: Callable = Callable()) -> Dictionary:
	for entry: Dictionary in args.events:
		var event := _event_of(entry.type, entry.properties)
		if note.is_valid():
			note.call(event)
		Pointer.send(event)
	return { "code": "ok" }


static func _event_of(type: String, properties: Dictionary) -> InputEvent:
	if type == "InputEventMouseButton":
		return Pointer.button(properties.button_index, properties.pressed, properties.double_click)
	var event: InputEvent = ClassDB.instantiate(type) if ClassDB.is_parent_class(type, &"InputEvent") else null
	for name: String in properties:
		event.set(name, properties[name])
	if event is InputEventScreenTouch or event is InputEventScreenDrag:
		_place_touch(event)
	return event


## Reports the fingers that are down in an attached game, whichever client put them there.
static func fingers(_args: Dictionary) -> Dictionary:
	var places: Dictionary = Loader.module("input/holds").fingers()
	var to_viewport := Query.root.get_final_transform().affine_inverse()
	var listed := places.keys().map(func(index: int) -> Dictionary: return { "index": index, "at": to_viewport * places[index] })
	return { "code": "ok", "value": listed }


## Events are sent to the main window, so they miss what is in another window of the desktop.
static func is_in_native_window(query: Array) -> bool:
	var found := Query.one(query)
	if found.code != "ok" or not Shown.is_visible(found.target):
		return false
	var window := Bounds.node_of(found.target).get_window()
	while window != Query.root and window.is_embedded():
		window = window.get_parent().get_window()
	return window != Query.root


static func _takes_keys_natively(window: Window) -> bool:
	return window.visible and not window.is_embedded() and (window.exclusive or window.has_focus())


## Go gives touches in the root viewport's coordinates, and the engine takes window pixels.
static func _place_touch(event: InputEvent) -> void:
	var transform := Query.root.get_final_transform()
	event.position = transform * event.position
	if event is InputEventScreenDrag:
		event.relative = transform.basis_xform(event.relative)
		event.screen_relative = event.relative
		event.velocity = event.relative * 60.0
		event.screen_velocity = event.velocity
	if event.index == 0 and Input.emulate_mouse_from_touch:
		Pointer.place(event.position)


## Reports whether a point is on the game's screen.
static func check_point(args: Dictionary) -> Dictionary:
	var screen := Query.root.get_visible_rect()
	return { "code": "ok" if screen.has_point(args.point) else "outside", "size": screen.size }


## Moves the mouse by a distance in the root viewport. A captured one stays where it is.
static func move_by(args: Dictionary) -> Dictionary:
	var relative: Vector2 = Query.root.get_final_transform().basis_xform(args.point)
	if Devices.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		return move({ "point": Pointer.in_viewport() + args.point })
	Pointer.position = Vector2(Query.root.size) / 2.0
	Pointer.send(Pointer.motion(relative))
	return { "code": "ok" }


static func plug(args: Dictionary) -> Dictionary:
	if args.connected != (args.device in Devices.pads):
		if args.connected:
			Devices.pads.append(args.device)
		else:
			Devices.pads.erase(args.device)
		Input.joy_connection_changed.emit(args.device, args.connected)
	return { "code": "ok" }


## Moves the mouse to a point of the root viewport.
static func move(args: Dictionary) -> Dictionary:
	var result := check_point(args)
	if result.code == "ok":
		Pointer.move(Query.root.get_final_transform() * args.point)
		result.node = Shown.describe(Query.root.gui_get_hovered_control())
	return result


static func give_back(_args: Dictionary) -> Dictionary:
	Pointer.give_back()
	return { "code": "ok" }


static func check_action(args: Dictionary) -> Dictionary:
	if InputMap.has_action(args.name):
		return { "code": "ok" }
	var names := InputMap.get_actions()
	names.reverse() # The game's own come before the engine's.
	return { "code": "no_action", "detail": args.name, "names": names }


## Reports the code of the key with this name.
static func key_code(args: Dictionary) -> Dictionary:
	for name: String in args.names:
		if OS.find_keycode_from_string(name) != KEY_NONE:
			return { "code": "ok", "value": OS.find_keycode_from_string(name) }
	var common := [KEY_SPACE] + range(KEY_ESCAPE, KEY_F12 + 1) + range(KEY_KP_MULTIPLY, KEY_KP_9 + 1)
	return { "code": "no_key", "detail": args.names[0], "names": common.map(OS.get_keycode_string) }


## Makes sure that something will take typed text.
static func ready_to_type(_args: Dictionary) -> Dictionary:
	if Loader.config.attached and Query.below(Query.root, "Window").any(_takes_keys_natively):
		return { "code": "native_window" }
	var focused := Shown.focused_window(Query.root).gui_get_focus_owner()
	for viewport: SubViewport in Query.below(Query.root, "SubViewport"):
		if focused == null or focused is SubViewportContainer:
			focused = viewport.gui_get_focus_owner()
	if not (focused is LineEdit or focused is TextEdit):
		if focused is ItemList or focused is Tree or focused and focused.has_method(&"_gui_input"):
			return { "code": "ok" }
		# With a field on screen, the text is meant for it, whatever else reads keys.
		var fields := Query.below(Query.root, "LineEdit") + Query.below(Query.root, "TextEdit")
		var has_field := fields.any(func(field: Control) -> bool: return field.editable and Shown.is_visible(field))
		return { "code": "ok" if not has_field and Query.below(Query.root).any(_reads_keys) else "no_focus" }
	if not focused.editable or not focused.can_process():
		return { "code": "focus_disabled", "node": Shown.describe(focused) }
	# After Enter, a LineEdit keeps the focus but drops what is typed.
	if focused.has_method(&"is_editing") and not focused.call(&"is_editing"):
		focused.call(&"edit")
	return { "code": "ok" }


static func _reads_keys(node: Node) -> bool:
	return node.get_script() != null and node.can_process() and (
			node.is_processing_input() or node.is_processing_unhandled_input() or node.is_processing_unhandled_key_input())
