extends RefCounted
## Hands the window of a shown game to a person, and takes it back.

## Gives the entry for a hotkey.
signal marked(entry: Dictionary)

const Loader := preload("../core/loader.gd")
const Shown := preload("../tree/shown.gd")
const Devices := preload("../shims/devices.gd")
const Pointer := preload("../input/pointer.gd")

const HOTKEYS := { KEY_F8: "pick", KEY_F9: "golden", KEY_F10: "finish" }
const HELP := "recording; F10 finishes, F8 checks what you point at, F9 the whole picture"

var has_finished := false
var _root := (Engine.get_main_loop() as SceneTree).root
## The keys that are down.
var _down := {}


func _init() -> void:
	_lend(true)
	DisplayServer.window_set_title("%s - %s" % [_root.title, HELP])
	DisplayServer.window_set_window_event_callback(_on_window_event)
	DisplayServer.window_set_input_event_callback(_on_input)
	DisplayServer.window_move_to_foreground()
	Input.joy_connection_changed.connect(_on_pad)
	for device: int in Input.get_connected_joypads():
		Input.joy_connection_changed.emit(device, true)


func stop() -> void:
	_lend(false)
	DisplayServer.window_set_title(_root.title)
	DisplayServer.window_set_window_event_callback(Callable())
	DisplayServer.window_set_input_event_callback(_pass_on)
	Input.joy_connection_changed.disconnect(_on_pad)


## Returns an entry if the pointer is not where its last event was. A game can poll that.
func pointer_entry() -> Dictionary:
	var polled := Vector2(DisplayServer.mouse_get_position() - DisplayServer.window_get_position())
	if polled == Pointer.position or Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		return {}
	Pointer.position = polled
	return { "type": "pointer", "position": polled }


func _lend(on: bool) -> void:
	DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_MOUSE_PASSTHROUGH, not on)
	DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_NO_FOCUS, not on)
	# A game that captures the mouse gets the person's own.
	var mode := Devices.mouse_mode
	Devices._is_virtual = not on
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	Devices.mouse_mode = mode


## Keeps the keys that are meant for Stagehand from the game.
func _on_input(event: InputEvent) -> void:
	if event is InputEventKey and HOTKEYS.has(event.keycode):
		if event.pressed and not event.echo:
			_on_hotkey(HOTKEYS[event.keycode])
		return
	if event is InputEventMouse:
		Pointer.position = event.position
		Pointer.buttons = event.button_mask
	elif event is InputEventKey and event.pressed:
		_down[event.physical_keycode] = event
	elif event is InputEventKey:
		_down.erase(event.physical_keycode)
	_pass_on(event)


func _on_hotkey(type: String) -> void:
	if type == "finish":
		has_finished = true
		return
	var said := "Picture taken"
	if type == "pick":
		var seen: Object = Loader.module("ops/suggest").seen_at(Pointer.in_viewport())
		said = "Checking " + (Shown.label(seen).left(30) if Shown.label(seen) else str(seen.name)) if seen else "Nothing is there"
	DisplayServer.window_set_title("%s - %s" % [said, HELP])
	marked.emit({ "type": type, "position": Pointer.position })


## Does what the window's own callback does, which a script cannot put back.
static func _pass_on(event: InputEvent) -> void:
	var root := (Engine.get_main_loop() as SceneTree).root
	root.window_input.emit(event)
	root.push_input(event)


## As in a test, the game itself hears nothing of its window.
func _on_window_event(event: int) -> void:
	has_finished = has_finished or event == DisplayServer.WINDOW_EVENT_CLOSE_REQUEST
	if event == DisplayServer.WINDOW_EVENT_FOCUS_OUT:
		# The engine lets go of the keys without an event, which a replay would miss.
		for key: InputEventKey in _down.values():
			var release: InputEventKey = key.duplicate()
			release.pressed = false
			release.echo = false
			Pointer.send(release)


func _on_pad(device: int, connected: bool) -> void:
	Devices.pads.erase(device)
	if connected:
		Devices.pads.append(device)
