extends RefCounted
## One conversation with Go.
##
## A request is [operation, arguments, frames, wall time, paced]. With no frames, the
## operation runs at once. Otherwise this is the one wait loop: the operation runs after
## each frame, until its result differs from the last one sent, an error is logged, or the
## frames or the wall time are used up. Go judges the result and asks again.

const Loader := preload("loader.gd")
const Clock := preload("clock.gd")
const Journal := preload("journal.gd")
const Link := preload("link.gd")

## FREE lets a real-time game run between Go's operations. HOLDING keeps the game still for the
## next request, and WAITING needs frames.
enum State { FREE, HOLDING, WAITING }

## The clients that have frozen the game. Any client can thaw it.
static var freezers := {}
## What operations keep from one request to the next, for the client that is being served.
static var memory := {}
## If set, it is told the name and the arguments of each operation that is asked for.
static var on_request := Callable()
## Set this to end the wait of a launched game's one client with the current frame.
static var is_interrupted := false

var link: Link
## The first reply is unasked for: it says that a frame has ended.
var state := State.WAITING
var paced := false
## Set when the last request may have left deferred calls behind.
var has_changed := false
var _inbox := Journal.open()
var _memory := {}
var _operation := Callable()
var _arguments := {}
var _last_result := PackedByteArray()
var _frames_left := 1
var _deadline := 0


func _init(to: Link) -> void:
	link = to


## Whether the end of this frame will be looked at.
func is_observing() -> bool:
	return _frames_left <= 1 or _operation.is_valid()


## Ends a frame of a wait, and returns whether the wait goes on.
func check() -> bool:
	_frames_left -= 1
	var result := _run() if _operation.is_valid() else _last_result
	if result != _last_result or _inbox.has_errors or is_interrupted or _frames_left <= 0 or Time.get_ticks_usec() >= _deadline:
		is_interrupted = false
		_reply(result if _operation.is_valid() else var_to_bytes({ "code": "ok" }))
		return false
	return true


func take(message: PackedByteArray) -> void:
	var request: Array = bytes_to_var(message)
	var name: String = request[0]
	_arguments = request[1]
	_operation = Callable()
	has_changed = false
	match name:
		"resume":
			let_go()
			return
		"quit":
			_quit(_arguments.notify)
			return
		"freeze":
			freezers[self] = true
		"thaw":
			freezers.clear()
		"":
			pass
		_:
			_operation = _find(name)
			if on_request.is_valid():
				on_request.call(name, _arguments)
	_frames_left = request[2]
	if _frames_left > 0:
		_deadline = Time.get_ticks_usec() + request[3]
		paced = request[4]
		state = State.WAITING
	else:
		_reply(_run() if _operation.is_valid() else var_to_bytes({ "code": "ok" }))
		has_changed = _arguments.get("changes", false)


func let_go() -> void:
	state = State.FREE


## Sends the errors of the game's last moments.
func say_goodbye() -> void:
	_reply(var_to_bytes({ "code": "quit" }))
	leave()


func leave() -> void:
	_operation = Callable()
	_memory.clear()
	Journal.close(_inbox)
	freezers.erase(self)


func _find(name: String) -> Callable:
	return Callable(Loader.module("ops/" + name.get_slice(".", 0)), name.get_slice(".", 1))


## An error in an operation ends only that call, and leaves a result without a code.
func _run() -> PackedByteArray:
	memory = _memory
	Journal.asker = _inbox
	var result := var_to_bytes(_operation.call(_arguments))
	Journal.asker = null
	if result.size() > Link.MAX_REPLY - (64 << 20):
		return var_to_bytes({ "code": "too_large" })
	return result


func _reply(result: PackedByteArray) -> void:
	_last_result = result
	state = State.HOLDING
	var reply := {
		"frame": Clock.frame, "tick": Engine.get_physics_frames(), "result": result, "networked": Clock.is_networked,
		"errors": Journal.take_errors(_inbox), "lines": Journal.take_lines(_inbox),
	}
	if freezers:
		reply.frozen = true
	_send(var_to_bytes(reply))


func _send(message: PackedByteArray) -> void:
	link.send(message)


## With [param notify], the game first hears of it as from its window's close button.
func _quit(notify: bool) -> void:
	Clock.is_quitting = true
	if notify:
		Loader.module("ops/windows").close_game({})
	(Engine.get_main_loop() as SceneTree).quit()
