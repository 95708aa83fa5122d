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
## Each says whether some work on the wall clock is still going on.
static var _pending: Array[Callable] = []
static var _mutex := Mutex.new()
static var _due := 0


static func poll() -> void:
	for i: int in range(each_frame.size() - 1, -1, -1):
		if each_frame[i].is_valid():
			each_frame[i].call()
		else:
			each_frame.remove_at(i)


## Keeps frames at real-time speed for as long as [param is_busy] returns true.
static func wait_for(is_busy: Callable) -> void:
	_mutex.lock()
	_pending.append(is_busy)
	_mutex.unlock()


## Returns the wall-clock time at which the next frame is due in real time.
static func next_due() -> int:
	_due = maxi(_due + roundi(1e6 / FRAME_RATE), Time.get_ticks_usec())
	return _due


## Sleeps until the next frame is due, if [param always] or if work is pending.
static func pace(always: bool) -> void:
	if not _pending.is_empty():
		_mutex.lock()
		while not _pending.is_empty() and not (_pending[-1].is_valid() and _pending[-1].call()):
			_pending.pop_back()
		always = always or not _pending.is_empty()
		_mutex.unlock()
	if always or not lockstep:
		OS.delay_usec(maxi(0, next_due() - Time.get_ticks_usec()))


static func forget_pending() -> void:
	_pending.clear()
	each_frame.clear()
