extends RefCounted
## Holds the game at the end of a frame and serves Go's requests there.
##
## A launched game has one client, which owns its clock. The clients of an attached game are
## looked after by host.gd.

const Loader := preload("loader.gd")
const Census := preload("census.gd")
const Client := preload("client.gd")
const Clock := preload("clock.gd")
const Link := preload("link.gd")
const Drawing := preload("../draw/drawing.gd")

## Layout and redraws run as chains of deferred calls. Going to the back of the queue
## this many times lets them finish, for containers nested about half as deep.
const HOPS := 48
## The engine empties its queue only between frames. After this many changes in one
## frame, fewer hops keep it from overflowing before Go's limit is reached.
const CHANGES_WITH_ALL_HOPS := 4000

static var _tree: SceneTree
static var _client: Client
static var _host: RefCounted
static var _changes := 0
static var _hops := 0
static var _after_hops := Callable()
static var _hop_again: Callable = _hop


## Returns false if there is no way to reach Go, or to be reached.
static func start(tree: SceneTree) -> bool:
	_tree = tree
	if not Loader.was_launched():
		_host = Loader.module("core/host").new()
		if not _host.start():
			return false
	else:
		_client = Client.new(Link.new())
	if not tree.process_frame.is_connected(_on_frame_started): # An editor can start again.
		tree.process_frame.connect(_on_frame_started)
	return _host != null or _client.link.open("messages", Link.MAX_REQUEST + (1 << 10))


static func count_clients() -> int:
	return _host.count_guests() if _host else 1


## Holds an engine that was started ahead, and returns whether a test has taken it.
static func await_release() -> bool:
	return not _client.link.receive(-1).is_empty()


static func stop() -> void:
	if _host:
		_host.stop()
	else:
		_client.say_goodbye()
	_after_hops = Callable()
	Clock.stop()


static func _on_frame_started() -> void:
	if not Clock.is_quitting:
		_tree.create_timer(0.0, true, false, true).timeout.connect(_on_timers_done)


## Tweens and deletions are still to come, and then the frame's last deferred calls.
static func _on_timers_done() -> void:
	var observed := _host != null or Census.has_drawn or _client.is_observing()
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
	if not Clock.lockstep:
		Clock.begin_stand()
	if _host:
		_host.check()
	elif _client.state == Client.State.WAITING and _client.check():
		Clock.pace(_client.paced)
		return
	_serve()


## Returns when frames are to run, or to let deferred calls run first.
static func _serve() -> void:
	if _host.serve() if _host else _serve_owner():
		_changes += 1
		Drawing.has_changes = true
		_settle(HOPS if _changes < CHANGES_WITH_ALL_HOPS else 2, _serve)
	elif not Clock.lockstep:
		Clock.end_stand(not Client.freezers.is_empty())


## Returns true after a request that changed the game.
static func _serve_owner() -> bool:
	var due := -1
	while _client.state != Client.State.WAITING:
		var deadline := -1
		if Client.freezers:
			deadline = Time.get_ticks_usec() + Drawing.KEEP_ALIVE_USEC
		elif _client.state == Client.State.FREE:
			due = due if due >= 0 else Clock.next_due()
			deadline = due
		var message := _client.link.receive(deadline)
		if not message.is_empty():
			_client.take(message)
			if _client.has_changed or Clock.is_quitting:
				return _client.has_changed
		elif Client.freezers and _client.link.is_open():
			Drawing.keep_window_alive()
		else:
			return false
	Clock.pace(_client.paced)
	return false
