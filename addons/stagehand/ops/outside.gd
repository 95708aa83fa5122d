extends RefCounted
## Operations on the world around the game: the date, the desktop and its peers.

const Loader := preload("../core/loader.gd")


static func date(args: Dictionary) -> Dictionary:
	var time := Loader.module("shims/time")
	if args.has("date"):
		time.set_date(args.date, args.zone)
	return { "code": "ok", "value": time.get_unix_time_from_system() }


static func clipboard(args: Dictionary) -> Dictionary:
	var desktop := Loader.module("shims/desktop")
	if args.has("text"):
		desktop.clipboard_set(args.text)
	return { "code": "ok", "value": desktop.clipboard_get() }


## Reports the list "opened" or "alerts".
static func recorded(args: Dictionary) -> Dictionary:
	return { "code": "ok", "names": Loader.module("shims/desktop").get(args.name) }


static func join_peers(_args: Dictionary) -> Dictionary:
	Loader.module("shims/work").set(&"has_local_peers", true)
	return { "code": "ok" }
