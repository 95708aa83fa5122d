extends RefCounted
## Operations that play a recording. One client of the game can do so at a time.

const Client := preload("../core/client.gd")
const Clock := preload("../core/clock.gd")
const Playback := preload("../record/playback.gd")

const BUSY := { "code": "replaying" }

static var _playback: Playback
## The memory of the client whose replay it is.
static var _owner := {}


static func open(_args: Dictionary) -> Dictionary:
	if _playback and not _is_own() and not _playback.is_abandoned():
		return BUSY
	if _playback:
		_playback.end(false)
	_playback = Playback.new()
	_owner = Client.memory
	return { "code": "ok" }


## Takes a part of the recording.
static func add(args: Dictionary) -> Dictionary:
	if not _is_own():
		return BUSY
	_playback.events.append_array(args.get("events", []))
	_playback.digests.append_array(args.get("digests", []))
	for note: Dictionary in args.get("notes", []):
		_playback.notes.get_or_add(note.frame, {})[note.node] = note.state
	return { "code": "ok" }


static func begin(args: Dictionary) -> Dictionary:
	return { "code": "ok", "value": _playback.begin(args) } if _is_own() else BUSY


static func play(args: Dictionary) -> Dictionary:
	return { "code": "ok", "value": _playback.play(args.until), "count": int(_playback.has_failed()) } if _is_own() else BUSY


static func end(args: Dictionary) -> Dictionary:
	if not _is_own():
		return BUSY
	var result := _playback.end(args.complete)
	_playback = null
	return { "code": "ok", "value": result }


static func _is_own() -> bool:
	if _playback == null or not is_same(_owner, Client.memory):
		return false
	_playback.asked_on = Clock.frame
	return true
