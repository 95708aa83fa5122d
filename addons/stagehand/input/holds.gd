extends RefCounted
## Remembers what a client of an attached game holds down, to release it when that client is gone.

const Pointer := preload("pointer.gd")

## The release of each finger that is down, by its index, and who put it where it is.
static var _fingers := {}

## The presses that have had no release, oldest first.
var _held := {}


## Notes an event that has been sent.
func note(event: InputEvent) -> void:
	if event is InputEventScreenTouch or event is InputEventScreenDrag:
		_fingers.erase(event.index)
		if event is InputEventScreenDrag or event.is_pressed():
			var lift := InputEventScreenTouch.new()
			lift.index = event.index
			lift.position = event.position
			_fingers[event.index] = [lift, get_instance_id()]
		return
	var key: Array = [event.get_class(), event.device]
	for property: StringName in [&"keycode", &"physical_keycode", &"action", &"button_index", &"axis"]:
		key.append(event.get(property))
	_held.erase(key)
	if event.axis_value != 0.0 if event is InputEventJoypadMotion else event.is_pressed():
		_held[key] = event


## Returns where each finger is, in window pixels.
static func fingers() -> Dictionary:
	var places := {}
	for index: int in _fingers:
		places[index] = _fingers[index][0].position
	return places


## A client that leaves on purpose may leave its fingers for the next one.
func release(keeps_fingers: bool) -> void:
	var presses: Array = _held.values()
	presses.reverse()
	for press: InputEvent in presses:
		Pointer.send(_release_of(press))
	for index: int in [] if keeps_fingers else _fingers.keys():
		if _fingers[index][1] == get_instance_id():
			Pointer.send(_fingers[index][0])
			_fingers.erase(index)


static func _release_of(press: InputEvent) -> InputEvent:
	if press is InputEventMouseButton:
		return Pointer.button(press.button_index, false, false)
	var event: InputEvent = press.duplicate()
	if event is InputEventJoypadMotion:
		event.axis_value = 0.0
	else:
		event.pressed = false
	return event
