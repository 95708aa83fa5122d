extends RefCounted
## Tells the events that the game sends to itself from the player's. A recording leaves them
## out, since the game sends them again when it is played back.

## While a recording is made, how often each of the game's own events is in the queue.
static var _queued: Variant = null


static func parse_input_event(event: InputEvent) -> void:
	if _queued != null and event != null:
		_queued[event.get_instance_id()] = _queued.get(event.get_instance_id(), 0) + 1
	Input.parse_input_event(event)


static func track(on: bool) -> void:
	_queued = {} if on else null


## Returns whether an event that is being delivered is one of the game's own.
static func claim(event: InputEvent) -> bool:
	var id := event.get_instance_id()
	if not _queued.has(id):
		return false
	_queued[id] -= 1
	if _queued[id] == 0:
		_queued.erase(id)
	return true
