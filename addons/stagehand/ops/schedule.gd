extends RefCounted
## Operations that send input later, by themselves, so that a release comes even if Go is gone.

const Clock := preload("../core/clock.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Pointer := preload("../input/pointer.gd")
const InputOps := preload("input.gd")

## Each has a name, the events "down", "moves" and "up", and the seconds "at" and "until".
static var _presses: Array[Dictionary] = []


## Takes presses whose times count from now.
static func add(args: Dictionary) -> Dictionary:
	if not _send_due in Clock.each_frame:
		Clock.each_frame.append(_send_due)
	var now := _now()
	for press: Dictionary in args.presses:
		_presses.append(press.merged({ "at": now + press.at, "until": now + press.until }, true))
	_send_due()
	return { "code": "ok" }


## Reports how many of the named presses are not over.
static func pending(args: Dictionary) -> Dictionary:
	return { "code": "ok", "count": _presses.filter(func(press: Dictionary) -> bool: return press.name in args.names).size() }


## Releases those of the named presses that are down, and forgets the rest. Without names, it is all.
static func cancel(args: Dictionary) -> Dictionary:
	var released := 0
	for press: Dictionary in _presses.duplicate():
		if not args.has("names") or press.name in args.names:
			released += int(press.has("tick"))
			_end(press)
	return { "code": "ok", "count": released }


## Reports whether a dialog would keep a key, or a press at "point", from the game.
static func unblocked(args: Dictionary) -> Dictionary:
	var modal := Query.root.get_last_exclusive_window()
	if modal == Query.root:
		return { "code": "ok" }
	var windows := Query.root.get_embedded_subwindows()
	for window: Window in windows.slice(maxi(0, windows.find(modal))):
		var frame := Rect2(window.position, window.size).grow_side(SIDE_TOP, window.get_theme_constant(&"title_height"))
		if frame.has_point(args.point) if args.has("point") else window.has_focus():
			return { "code": "ok" }
	return { "code": "behind_dialog" if modal in windows else "ok", "node": Shown.describe(modal) }


static func pointer(_args: Dictionary) -> Dictionary:
	return { "code": "ok", "point": Pointer.in_viewport() }


static func _now() -> float:
	return float(Clock.frame) / Clock.FRAME_RATE if Clock.lockstep else Time.get_ticks_usec() / 1e6


static func _send_due() -> void:
	var now := _now() + 0.5 / Clock.FRAME_RATE
	var tick := Engine.get_physics_frames()
	var busy := {}
	for press: Dictionary in _presses.duplicate():
		if press.has("tick"):
			while press.moves and now >= press.until - (press.moves.size() - 1) * press.pause:
				_send(press.moves.pop_front())
			# The game must have had a physics tick to see it in.
			if now >= press.until and tick > press.tick:
				_end(press)
			busy[press.name] = true
		elif now >= press.at and not busy.has(press.name):
			busy[press.name] = true
			press.tick = tick
			press.pause = (press.until - press.at) / maxi(1, press.moves.size())
			press.until += maxf(0.0, _now() - press.at)
			_send(press.down)


static func _end(press: Dictionary) -> void:
	_presses.erase(press)
	if press.has("tick"):
		_send(press.up)


## These presses are no client's, or the end of a one-shot command would cut them short.
static func _send(event: Dictionary) -> void:
	InputOps.send({ "events": [event] })
