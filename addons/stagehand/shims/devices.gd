extends RefCounted
## Replaces the calls that ask about the player's devices.

const Loader := preload("../core/loader.gd")

## The gamepads that the test has plugged in. Real ones are left out.
static var pads: Array[int] = []
## A headless engine forgets the mode, and on a desktop it would capture the user's own mouse.
static var mouse_mode: Input.MouseMode:
	get:
		return mouse_mode if _is_virtual else Input.mouse_mode
	set(mode):
		mouse_mode = mode
		if not _is_virtual:
			Input.mouse_mode = mode
static var _is_virtual: bool = Loader.config.rewritten and (DisplayServer.get_name() == "headless" or Loader.config.desktop)


static func get_mouse_mode() -> Input.MouseMode:
	return mouse_mode


static func set_mouse_mode(mode: int) -> void:
	mouse_mode = mode as Input.MouseMode


static func mouse_get_mode() -> DisplayServer.MouseMode:
	return mouse_mode as int as DisplayServer.MouseMode


static func get_connected_joypads() -> Array[int]:
	return pads.duplicate()


static func is_joy_known(device: int) -> bool:
	return device in pads


static func get_joy_name(device: int) -> String:
	return "Stagehand Gamepad" if device in pads else ""
