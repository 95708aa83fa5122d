extends RefCounted
## Operations that listen to a signal.

const Values := preload("../core/values.gd")
const Query := preload("../tree/query.gd")

## The arguments of later emissions are counted but not kept.
const MAX_KEPT := 10000

static var _listeners := {}


class Listener:
	## Stands for an argument that was not passed.
	const NONE := &"stagehand: no argument"

	var count := 0
	var emissions: Array[Dictionary] = []

	func hear(
			a: Variant = NONE, b: Variant = NONE, c: Variant = NONE, d: Variant = NONE,
			e: Variant = NONE, f: Variant = NONE, g: Variant = NONE, h: Variant = NONE,
			i: Variant = NONE, j: Variant = NONE, k: Variant = NONE, l: Variant = NONE
	) -> void:
		count += 1
		if emissions.size() < MAX_KEPT:
			var passed := [a, b, c, d, e, f, g, h, i, j, k, l].filter(func(v: Variant) -> bool: return not is_same(v, NONE))
			# Encoded now, as the game may go on to change or free them.
			emissions.append({ "frame": Engine.get_process_frames() + 1, "encoded": var_to_bytes(Values.result(passed)) })


static func listen(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	var target: Object = found.target
	if not target.has_signal(args.name):
		var names := target.get_signal_list().map(func(s: Dictionary) -> String: return s.name)
		return { "code": "no_signal", "detail": args.name, "names": names }
	var listener := Listener.new()
	target.connect(args.name, listener.hear)
	_listeners[listener.get_instance_id()] = listener
	return { "code": "ok", "value": listener.get_instance_id() }


static func count(args: Dictionary) -> Dictionary:
	return { "code": "ok", "value": _listeners[args.id].count }


static func emissions(args: Dictionary) -> Dictionary:
	return { "code": "ok", "count": _listeners[args.id].count, "value": _listeners[args.id].emissions }


## Freeing a listener disconnects it.
static func forget(args: Dictionary) -> Dictionary:
	_listeners.erase(args.id)
	return { "code": "ok" }
