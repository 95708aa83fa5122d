extends RefCounted
## Hands the window of a shown game to a person, and takes it back.

const Devices := preload("../shims/devices.gd")
const Pointer := preload("../input/pointer.gd")

const FINISH_KEY := KEY_F10

var has_finished := false
var _root := (Engine.get_main_loop() as SceneTree).root
## The keys that are down.
var _down := {}


func _init() -> void:
	_lend(true)
	DisplayServer.window_set_title("%s - recording; F10 finishes" % _root.title)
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
	if event is InputEventKey and event.keycode == FINISH_KEY:
		has_finished = true
		return
	if event is InputEventMouse:
		Pointer.position = event.position
		Pointer.buttons = event.button_mask
	elif event is InputEventKey and event.pressed:
		_down[event.physical_keycode] = event
	elif event is InputEventKey:
		_down.erase(event.physical_keycode)
	_pass_on(event)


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
