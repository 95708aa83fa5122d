extends RefCounted
## Operations that play a recording, and compare the game's state with it.

const Clock := preload("../core/clock.gd")
const Events := preload("../record/events.gd")
const Observer := preload("../record/observer.gd")

const MAX_DIFFERENCES := 200
const PLAYING := { "code": "ok" }
const OVER := { "code": "ok", "value": true }

static var _playback: Playback


class Playback:
	var events := []
	var notes := {}
	var digests := []
	var settings := {}
	var to_window := Transform2D.IDENTITY
	var observer: Observer
	var sent := 0
	var frame := 0
	var began := 0
	## The first frame that differs, or -1, and what it is that differs.
	var differs_on := -1
	var shown_on := -1
	var differences := []
	## What may have caused a digest to differ.
	var suspects := []
	## The state of this run, where it is to replace the recorded one.
	var new_notes := {}
	var new_digests: PackedInt32Array = []

	func end_frame() -> void:
		frame += 1
		if observer:
			observer.end_frame()
			if settings.keep:
				new_digests.append(observer.digest)
			# The last frame has its checkpoint still to come.
			if frame < settings.frames:
				compare()

	func compare() -> void:
		if settings.keep and observer.notes:
			new_notes[frame] = observer.notes
		if shown_on >= 0:
			return
		if observer.notes != notes.get(frame, {}):
			differences = observer.differences(notes.get(frame, {}))
		elif differs_on < 0 and frame > 0 and (frame > digests.size() or observer.digest != digests[frame - 1]):
			# A digest names nothing. The notes will, by the next checkpoint at the latest.
			differs_on = frame
			suspects = observer.unnoted()
		if differences or differs_on >= 0 and observer.was_checkpoint:
			differs_on = frame if differs_on < 0 else differs_on
			shown_on = frame

	func stop_observing() -> void:
		if observer:
			observer.stop()
			observer = null


## Takes a recording, in as many parts as its size calls for.
static func add(args: Dictionary) -> Dictionary:
	if args.first:
		end({ "finish": false })
		_playback = Playback.new()
	_playback.events.append_array(args.get("events", []))
	_playback.digests.append_array(args.get("digests", []))
	for note: Dictionary in args.get("notes", []):
		_playback.notes.get_or_add(note.frame, {})[note.node] = note.state
	return PLAYING


## Reports whether the state at the start is the recorded one. With "if_same", the state is
## followed only if it is.
static func begin(args: Dictionary) -> Dictionary:
	var playback := _playback
	playback.settings = args
	var then := Transform2D(Vector2(args.view[0], 0), Vector2(0, args.view[1]), Vector2(args.view[2], args.view[3]))
	var now := (Engine.get_main_loop() as SceneTree).root.get_final_transform()
	if not now.is_equal_approx(then):
		playback.to_window = now * then.affine_inverse()
	if args.check:
		playback.observer = Observer.new(args.ignore)
		if args.frames > 0:
			playback.compare()
	var is_same := playback.shown_on < 0
	if args.if_same and not is_same:
		playback.stop_observing()
		playback.differs_on = -1
		playback.shown_on = -1
	playback.began = Time.get_ticks_usec()
	Clock.each_frame.push_front(playback.end_frame)
	return { "code": "ok", "value": is_same }


## Sends the input of the next frame. The result changes when no more frames are to run.
static func play(_args: Dictionary) -> Dictionary:
	var playback := _playback
	if playback.shown_on >= 0 and not playback.settings.keep:
		return OVER
	var now := playback.frame if Clock.lockstep else floori((Time.get_ticks_usec() - playback.began) / 1000.0)
	while playback.sent < playback.events.size():
		var entry: Dictionary = playback.events[playback.sent]
		if (entry.frame - 1 if Clock.lockstep else entry.t_ms) > now:
			break
		playback.sent += 1
		Events.play(entry, playback.to_window)
	return PLAYING if now < playback.settings["frames" if Clock.lockstep else "duration_ms"] else OVER


## Reports how the replay went. With "finish", it has reached its end.
static func end(args: Dictionary) -> Dictionary:
	var playback := _playback
	_playback = null
	if playback == null:
		return PLAYING
	Clock.each_frame.erase(playback.end_frame)
	if args.finish and playback.observer and playback.frame == playback.settings.frames:
		if not playback.settings.cut_short:
			playback.observer.finish()
		playback.observer.was_checkpoint = true
		playback.compare()
		playback.shown_on = playback.frame if playback.differs_on >= 0 and playback.shown_on < 0 else playback.shown_on
	playback.stop_observing()
	return { "code": "ok", "value": {
		"sent": playback.sent, "differs_on": playback.differs_on, "shown_on": playback.shown_on,
		"differences": playback.differences.slice(0, MAX_DIFFERENCES), "count": playback.differences.size(),
		"suspects": playback.suspects.slice(0, MAX_DIFFERENCES), "notes": playback.new_notes, "digests": playback.new_digests,
	} }
