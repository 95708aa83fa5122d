extends RefCounted
## Counts the game's frames, and slows them to real time where that is needed.

const Loader := preload("loader.gd")

const FRAME_RATE := 60

## False for a game that runs on the wall clock.
static var lockstep: bool = Loader.config.lockstep
## The number of frames that have ended.
static var frame := 0
## These are called at the end of every frame, for as long as their objects live.
static var each_frame: Array[Callable] = []
## Says whether some work on the wall clock is going on, once the game has started any.
static var is_busy := Callable()
static var _due := 0
## A person is watching.
static var _always_paced: bool = Loader.config.show
## Set once the game has used the network, which a replay must not do again.
static var is_networked := false


static func end_frame() -> void:
	for i: int in range(each_frame.size() - 1, -1, -1):
		if each_frame[i].is_valid():
			each_frame[i].call()
		else:
			each_frame.remove_at(i)


## Returns the wall-clock time at which the next frame is due in real time.
static func next_due() -> int:
	_due = maxi(_due + roundi(1e6 / FRAME_RATE), Time.get_ticks_usec())
	return _due


## Sleeps until the next frame is due, if [param always] or if work is pending.
static func pace(always: bool) -> void:
	if always or _always_paced or not lockstep or is_busy.is_valid() and is_busy.call():
		OS.delay_usec(maxi(0, next_due() - Time.get_ticks_usec()))


static func stop() -> void:
	is_busy = Callable()
	each_frame.clear()
