extends RefCounted
## Shares an attached game among its clients, and with the person who may be playing it.
##
## The game runs on its own clock. It stands still only while a client is in the middle of an
## operation, or has frozen it.

const Client := preload("client.gd")
const Clock := preload("clock.gd")
const Gate := preload("gate.gd")
const Guest := preload("guest.gd")
const Link := preload("link.gd")
const Drawing := preload("../draw/drawing.gd")

## How long the game waits for the next request of an operation.
const LEASE_USEC := 500_000
## After this long in one frame, a client that has had a turn waits for the next frame.
const SHARE_USEC := 1000
## How long the game outlives its last client: the first time, and from then on.
const FIRST_GRACE_USEC := 30_000_000
const GRACE_USEC := 10_000_000
const GOODBYE_USEC := 200_000

var _gate := Gate.new()
var _guests: Array[Guest] = []
var _quits_alone := OS.get_environment("STAGEHAND_QUIT_ON_DISCONNECT") != "0" and not Engine.is_editor_hint()
var _grace := FIRST_GRACE_USEC
## When to quit, or 0.
var _quit_at := 0
var _frame_ended_at := 0


func start() -> bool:
	return _gate.open_privately() if Engine.is_editor_hint() else _gate.open()


func stop() -> void:
	_gate.close()
	for guest: Guest in _guests:
		guest.say_goodbye()
	var deadline := Time.get_ticks_usec() + GOODBYE_USEC
	for guest: Guest in _guests:
		guest.link.flush(deadline)
		guest.link.close()
	_guests.clear()


## Ends a frame for the clients that wait.
func check() -> void:
	_frame_ended_at = Time.get_ticks_usec()
	for guest: Guest in _guests:
		guest.had_turn = false
		if guest.state == Client.State.WAITING:
			guest.check()
	if _quit_at > 0 and _frame_ended_at > _quit_at:
		_quit_unless_wanted()


## A client may have knocked during a long frame.
func _quit_unless_wanted() -> void:
	_admit()
	if _guests.is_empty() and not _gate.is_admitting():
		print("Stagehand: Quitting, as the last client has left. STAGEHAND_QUIT_ON_DISCONNECT=0 keeps the game running.")
		Clock.is_quitting = true
		(Engine.get_main_loop() as SceneTree).quit()


## Returns false when a frame is to run, and true after a request that changed the game.
func serve() -> bool:
	var quiet_since := Time.get_ticks_usec()
	var alive_at := quiet_since
	while not Clock.is_quitting:
		_admit()
		for guest: Guest in _guests.duplicate():
			if not guest.link.is_open():
				_remove(guest)
			elif guest.link.has_message() and _may_ask(guest):
				guest.had_turn = true
				guest.take(guest.link.next_message())
				if guest.has_changed:
					return true
				quiet_since = Time.get_ticks_usec()
			elif guest.state == Client.State.HOLDING and guest.link.is_sending():
				quiet_since = Time.get_ticks_usec() - Link.SPIN_USEC * 4
		if not _stands_still():
			break
		if Time.get_ticks_usec() - alive_at > Drawing.KEEP_ALIVE_USEC:
			alive_at = Time.get_ticks_usec()
			Drawing.keep_window_alive()
		Link.nap(quiet_since, -1)
	return false


func _admit() -> void:
	for link: Link in _gate.poll(_guests.size()):
		_guests.append(Guest.new(link))
		_quit_at = 0


func _remove(guest: Guest) -> void:
	_guests.erase(guest)
	guest.leave()
	if _guests.is_empty() and _quits_alone:
		_quit_at = Time.get_ticks_usec() + _grace
		_grace = GRACE_USEC


## Without this limit, a client that polls without a pause would keep the frame from ending.
func _may_ask(guest: Guest) -> bool:
	if guest.state != Client.State.FREE:
		return guest.state == Client.State.HOLDING
	return not guest.had_turn or Time.get_ticks_usec() - _frame_ended_at < SHARE_USEC or _is_frozen()


func _is_frozen() -> bool:
	return not Client.freezers.is_empty() and not _guests.any(func(guest: Guest) -> bool: return guest.state == Client.State.WAITING)


func _stands_still() -> bool:
	var is_held := false
	for guest: Guest in _guests:
		if guest.state == Client.State.HOLDING and Time.get_ticks_usec() - guest.replied_at > LEASE_USEC:
			# The time may have gone into another client's slow request.
			if not (guest.link.is_open() and guest.link.has_message()):
				guest.let_go()
		is_held = is_held or guest.state == Client.State.HOLDING
	return is_held or _is_frozen()


func count_guests() -> int:
	return _guests.size()
