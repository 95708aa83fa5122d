extends RefCounted
## Replaces the calls that read the wall clock with ones that read the game's.

const Loader := preload("../core/loader.gd")
const Clock := preload("../core/clock.gd")

## A real engine has been running for about this long when a game starts.
const START_USEC := 1_000_000
## Within one frame the clock stands still for this many reads. Each further read takes a
## microsecond, so that a loop that waits for the clock ends.
const FREE_READS := 100

## The Unix time at which the ticks were zero, and the time zone in minutes.
static var _epoch: float = Loader.config.date - _ticks() / 1e6
static var _zone: int = Loader.config.zone
## The time that the game has spent within frames, beyond their length.
static var _overrun := 0
static var _frame := 0
static var _reads := 0
static var _spent := 0
static var _thread_usec := 0
static var _thread_wall := Time.get_ticks_usec()
static var _mutex := Mutex.new()


static func set_date(unix: float, zone: int) -> void:
	_epoch = unix - _ticks() / 1e6
	_zone = zone


static func get_ticks_usec() -> int:
	if Clock.lockstep and OS.get_thread_caller_id() != OS.get_main_thread_id():
		return _ticks_on_thread()
	var now := _ticks()
	_reads += 1
	_spent += int(_reads > FREE_READS)
	return now


static func get_ticks_msec() -> int:
	return floori(get_ticks_usec() / 1000.0)


static func get_unix_time_from_system() -> float:
	return _epoch + get_ticks_usec() / 1e6


static func get_datetime_dict_from_system(utc: bool = false) -> Dictionary:
	return Time.get_datetime_dict_from_unix_time(_seconds(utc)).merged({ "dst": false })


static func get_datetime_string_from_system(utc: bool = false, use_space: bool = false) -> String:
	return Time.get_datetime_string_from_unix_time(_seconds(utc), use_space)


static func get_date_dict_from_system(utc: bool = false) -> Dictionary:
	return Time.get_date_dict_from_unix_time(_seconds(utc))


static func get_date_string_from_system(utc: bool = false) -> String:
	return Time.get_date_string_from_unix_time(_seconds(utc))


static func get_time_dict_from_system(utc: bool = false) -> Dictionary:
	return Time.get_time_dict_from_unix_time(_seconds(utc))


static func get_time_string_from_system(utc: bool = false) -> String:
	return Time.get_time_string_from_unix_time(_seconds(utc))


static func get_time_zone_from_system() -> Dictionary:
	return { "bias": _zone, "name": "UTC" + (Time.get_offset_string_from_offset_minutes(_zone) if _zone else "") }


## It does sleep, since the game may be waiting for a thread or a socket.
static func delay_usec(usec: int) -> void:
	OS.delay_usec(usec)
	if OS.get_thread_caller_id() == OS.get_main_thread_id():
		_ticks()
		_spent += maxi(usec, 0)


static func delay_msec(msec: int) -> void:
	delay_usec(msec * 1000)


static func get_frames_per_second() -> float:
	return float(Clock.FRAME_RATE) if Clock.lockstep else Engine.get_frames_per_second()


static func get_monitor(monitor: Performance.Monitor) -> float:
	return get_frames_per_second() if monitor == Performance.TIME_FPS else Performance.get_monitor(monitor)


static func _seconds(utc: bool) -> int:
	return floori(get_unix_time_from_system() + 1e-6) + (0 if utc else _zone * 60)


static func _ticks() -> int:
	if not Clock.lockstep:
		return Time.get_ticks_usec()
	if _frame != Clock.frame:
		_overrun += maxi(0, _spent - _usec_at(Clock.frame) + _usec_at(_frame))
		_frame = Clock.frame
		_reads = 0
		_spent = 0
	return _usec_at(_frame) + _overrun + _spent


static func _usec_at(frame: int) -> int:
	return START_USEC + roundi(frame * 1e6 / Clock.FRAME_RATE)


## A thread works on while the game stands still, so its clock keeps up with both.
static func _ticks_on_thread() -> int:
	_mutex.lock()
	var wall := Time.get_ticks_usec()
	_thread_usec = maxi(_thread_usec + wall - _thread_wall, _usec_at(Clock.frame) + _overrun)
	_thread_wall = wall
	var now := _thread_usec
	_mutex.unlock()
	return now
