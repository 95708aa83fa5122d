extends RefCounted
## Counts the game's frames, and slows them to real time where that is needed.

const Loader := preload("loader.gd")

const FRAME_RATE := 60
## A real-time game that has stood still for longer does not make up for the time.
const LONG_STAND_USEC := 100_000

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
static var is_quitting := false
static var _stood_since := 0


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


static func begin_stand() -> void:
	_stood_since = Time.get_ticks_usec()


## The engine would catch up with a burst of physics ticks and one long delta. It drops the time
## that is beyond its limit of ticks, so that is lowered for the start of one frame.
static func end_stand(is_frozen: bool) -> void:
	if Time.get_ticks_usec() - _stood_since > (roundi(1e6 / FRAME_RATE) if is_frozen else LONG_STAND_USEC):
		var usual := Engine.max_physics_steps_per_frame
		var lowered := mini(usual, ceili(float(Engine.physics_ticks_per_second) / FRAME_RATE))
		Engine.max_physics_steps_per_frame = lowered
		var restore := func() -> void:
			if Engine.max_physics_steps_per_frame == lowered:
				Engine.max_physics_steps_per_frame = usual
		(Engine.get_main_loop() as SceneTree).process_frame.connect(restore, CONNECT_ONE_SHOT)


static func stop() -> void:
	is_busy = Callable()
	each_frame.clear()
