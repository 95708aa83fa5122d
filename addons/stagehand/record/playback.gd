extends RefCounted
## Plays one recording, and compares the game's state with it.

const Client := preload("../core/client.gd")
const Clock := preload("../core/clock.gd")
const Events := preload("events.gd")
const Observer := preload("observer.gd")

## In real time Go looks in on every frame. After this many without, it has gone.
const ABANDONED_FRAMES := 30

var events := []
var notes := {}
var digests := []
## The frame of Go's latest request.
var asked_on := Clock.frame
var _settings := {}
var _to_window := Transform2D.IDENTITY
var _observer: Observer
var _sent := 0
var _frame := 0
var _until := -1
var _began := 0
var _is_waiting := false
## The entries that would release what is down.
var _releases := {}
## The first frame that differs, or -1, and the frame on which the notes showed what differs.
var _differs_on := -1
var _shown_on := -1
var _differences := []
## What may have caused a digest to differ.
var _suspects := []
## The state of this run, where it is to replace the recorded one.
var _new_notes := {}
var _new_digests: PackedInt32Array = []


## Returns whether the state at the start is the recorded one. With "if_same", the state is
## followed only if it is.
func begin(settings: Dictionary) -> bool:
	_settings = settings
	var view: Array = settings.view
	var then := Transform2D(Vector2(view[0], 0), Vector2(0, view[1]), Vector2(view[2], view[3]))
	var now := (Engine.get_main_loop() as SceneTree).root.get_final_transform()
	if not now.is_equal_approx(then):
		_to_window = now * then.affine_inverse()
	if settings.check:
		_observer = Observer.new(settings.ignore)
		if settings.frames > 0:
			_compare()
	var is_same := _shown_on < 0
	if settings.if_same and not is_same:
		_stop_observing()
		_differs_on = -1
		_shown_on = -1
	_began = Time.get_ticks_usec()
	Clock.each_frame.push_front(_end_frame)
	return is_same


## Sends the input that is due, and returns whether more frames are to run before the end, or
## before the frame [param until] has ended, unless that is negative.
func play(until: int) -> bool:
	_until = until
	_is_waiting = not _send_due(true)
	return not _is_waiting


func has_failed() -> bool:
	return _shown_on >= 0 and not _settings.keep


func is_abandoned() -> bool:
	return Clock.frame - asked_on > ABANDONED_FRAMES


## Releases what is down, and says how it went. With [param is_complete], it has reached its end.
func end(is_complete: bool) -> Dictionary:
	Clock.each_frame.erase(_end_frame)
	if is_complete and _observer and _frame == _settings.frames:
		if not _settings.cut_short:
			_observer.finish()
		_compare()
		_shown_on = _frame if _shown_on < 0 else _shown_on
	_stop_observing()
	_release()
	return {
		"differs_on": _differs_on, "shown_on": _shown_on, "differences": _differences, "suspects": _suspects,
		"notes": _new_notes, "digests": _new_digests,
	}


func _end_frame() -> void:
	_frame += 1
	if _observer:
		_observer.expect_frame()
		if _settings.keep:
			_new_digests.append(_observer.digest)
		# The last frame has its checkpoint still to come.
		if _frame < _settings.frames:
			_compare()
	if not Clock.lockstep:
		if is_abandoned():
			_release()
	elif not _is_waiting and not _send_due(false):
		_is_waiting = true
		# An operation on every frame would cost more than a light game's frame does.
		Client.is_interrupted = true


## What the game handles at once has to wait until it [param stands_still], as when it was recorded.
func _send_due(stands_still: bool) -> bool:
	if has_failed() or _frame == _until:
		return false
	var now := _frame if Clock.lockstep else floori((Time.get_ticks_usec() - _began) / 1000.0)
	while _sent < events.size():
		var entry: Dictionary = events[_sent]
		if (entry.frame - 1 if Clock.lockstep else entry.t_ms) > now:
			break
		if not (stands_still or Events.is_queued(entry)):
			return false
		_sent += 1
		Events.play(entry, _to_window)
		Events.note_release(entry, _releases)
	return now < (_settings.frames if Clock.lockstep else _settings.duration_ms)


func _release() -> void:
	for entry: Dictionary in _releases.values():
		Events.play(entry, _to_window)
	_releases.clear()


func _compare() -> void:
	if _settings.keep and _observer.notes:
		_new_notes[_frame] = _observer.notes
	if _shown_on >= 0:
		return
	if (_observer.notes or notes.has(_frame)) and _observer.notes != notes.get(_frame, {}):
		_differences = _observer.differences(notes.get(_frame, {}))
	if not _differences and _differs_on < 0 and _frame > 0 and (_frame > digests.size() or _observer.digest != digests[_frame - 1]):
		# A digest names nothing. The notes will, by the next checkpoint at the latest.
		_differs_on = _frame
		_suspects = _observer.unnoted()
	if _differences or _differs_on >= 0 and _observer.was_checkpoint:
		_differs_on = _frame if _differs_on < 0 else _differs_on
		_shown_on = _frame


func _stop_observing() -> void:
	if _observer:
		_observer.stop()
		_observer = null
