extends RefCounted
## Holds the game at the end of a frame and serves Go's requests there.
##
## A request is [operation, arguments, frames, wall time, paced]. With no frames, the
## operation runs at once. Otherwise this is the one wait loop: the operation runs after
## each frame, until its result differs from the last one sent, an error is logged, or the
## frames or the wall time are used up. Go judges the result and asks again.

const Loader := preload("loader.gd")
const Census := preload("census.gd")
const Clock := preload("clock.gd")
const Journal := preload("journal.gd")
const Link := preload("link.gd")
const Drawing := preload("../draw/drawing.gd")

## Layout and redraws run as chains of deferred calls. Going to the back of the queue
## this many times lets them finish, for containers nested about half as deep.
const HOPS := 48
## The engine empties its queue only between frames. After this many changes in one
## frame, fewer hops keep it from overflowing before Go's limit is reached.
const CHANGES_WITH_ALL_HOPS := 4000

static var _tree: SceneTree
static var _link := Link.new()
static var _operation := Callable()
static var _arguments := {}
static var _last_result := PackedByteArray()
## The first reply is unasked for: it says that the first frame has ended.
static var _frames_left := 1
static var _deadline := 0
static var _paced := false
static var _changes := 0
static var _hops := 0
static var _after_hops := Callable()
static var _hop_again: Callable = _hop
## True while a real-time game runs between operations.
static var _free := false
static var _quitting := false


static func start(tree: SceneTree) -> bool:
	_tree = tree
	tree.process_frame.connect(_on_frame_started)
	return _link.open("messages", Link.MAX_REQUEST + (1 << 10))


## Sends the errors of the game's last moments.
static func stop() -> void:
	_reply(var_to_bytes({ "code": "quit" }))
	_operation = Callable()
	_after_hops = Callable()
	Clock.stop()


static func _on_frame_started() -> void:
	if not _quitting:
		_tree.create_timer(0.0, true, false, true).timeout.connect(_on_timers_done)


## Tweens and deletions are still to come, and then the frame's last deferred calls.
static func _on_timers_done() -> void:
	var observed := _frames_left <= 1 or _operation.is_valid() or Census.has_drawn
	_settle(HOPS if observed else 1, _on_frame_ended)


static func _settle(hops: int, then: Callable) -> void:
	_hops = hops
	_after_hops = then
	(_hop_again if hops > 1 else then).call_deferred()


static func _hop() -> void:
	_hops -= 1
	(_hop_again if _hops > 1 else _after_hops).call_deferred()


static func _on_frame_ended() -> void:
	Clock.frame += 1
	_changes = 0
	Clock.end_frame()
	if Drawing.end_frame():
		_settle(HOPS, _check)
	else:
		_check()


static func _check() -> void:
	if _free:
		_serve()
		return
	_frames_left -= 1
	var result := _run() if _operation.is_valid() else _last_result
	var unchanged := result == _last_result and not Journal.has_errors
	if unchanged and _frames_left > 0 and Time.get_ticks_usec() < _deadline:
		Clock.pace(_paced)
	else:
		_reply(result if _operation.is_valid() else var_to_bytes({ "code": "ok" }))
		_serve()


## Returns when frames are to run, or to let deferred calls run first.
static func _serve() -> void:
	var due := Clock.next_due() if _free else -1
	while true:
		var message := _link.receive(due if _free else -1)
		if message.is_empty():
			return
		var request: Array = bytes_to_var(message)
		var name: String = request[0]
		_free = name == "resume"
		if _free:
			due = due if due >= 0 else Clock.next_due()
			continue
		if name == "quit":
			_quit(request[1].notify)
			return
		_operation = Callable()
		if name:
			_operation = Callable(Loader.module("ops/" + name.get_slice(".", 0)), name.get_slice(".", 1))
		_arguments = request[1]
		_frames_left = request[2]
		if _frames_left > 0:
			_deadline = Time.get_ticks_usec() + request[3]
			_paced = request[4]
			Clock.pace(_paced)
			return
		_reply(_run() if name else var_to_bytes({ "code": "ok" }))
		if _arguments.get("changes", false):
			_changes += 1
			Drawing.has_changes = true
			_settle(HOPS if _changes < CHANGES_WITH_ALL_HOPS else 2, _serve)
			return


## An error in an operation ends only that call, and leaves a result without a code.
static func _run() -> PackedByteArray:
	var result := var_to_bytes(_operation.call(_arguments))
	if result.size() > Link.MAX_REPLY - (64 << 20):
		return var_to_bytes({ "code": "too_large" })
	return result


static func _reply(result: PackedByteArray) -> void:
	_last_result = result
	_link.send(var_to_bytes({
		"frame": Clock.frame, "tick": Engine.get_physics_frames(), "result": result, "networked": Clock.is_networked,
		"errors": Journal.take_errors(), "lines": Journal.take_lines(),
	}))


## With [param notify], the game first hears of it as from its window's close button.
static func _quit(notify: bool) -> void:
	_quitting = true
	if notify:
		Loader.module("ops/windows").close_game({})
	_tree.quit()
