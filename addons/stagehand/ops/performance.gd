extends RefCounted
## Operations that sample Godot's performance monitors.
##
## The engine refreshes its TIME_ monitors once a second, and counts the time for which the
## agent holds a frame as the game's. So frames are timed here, between the engine's signals.

const Loader := preload("../core/loader.gd")
const Clock := preload("../core/clock.gd")
const Link := preload("../core/link.gd")
const Server := preload("../core/server.gd")
const Drawing := preload("../draw/drawing.gd")

## A meter that nobody has asked about for this many frames is dropped.
const ABANDONED := 120
## Now and then the display keeps the engine waiting between frames, for up to this many
## microseconds. Below that, the shortest of the last few gaps stands for the present one.
const DISPLAY_DELAY := 6000
const GAPS := 5

static var _meters := {}
static var _last_id := 0


class Meter:
	var names: Array
	var wanted: int
	var taken := 0
	## It has its full size from the start, so that it does not show as growing memory.
	var values := PackedFloat64Array()
	var asked := Clock.frame
	var abandon: Callable

	## These are in frames in lockstep, and in microseconds otherwise.
	var _due: int
	var _interval: int
	var _warm_at: int
	## The frames and the time that must still pass before the first sample.
	var _lead_frames: int
	var _lead: int
	## When each frame of the last second began.
	var _starts: Array[int] = []
	var _released := 0
	var _gaps := []
	var _tick_began := 0
	var _draw_began := 0
	## OpenGL waits for the GPU only in a draw that goes to the screen, which the agent's do not.
	var _needs_screen: bool = not (RenderingServer.render_loop_enabled or Loader.config.show or RenderingServer.get_rendering_device())
	## The times of the frame that has yet to be drawn, and the worst since the last sample.
	var _process := 0
	var _worst_process := 0
	var _worst_tick := 0

	func _init(args: Dictionary) -> void:
		names = args.names
		wanted = args.count
		values.resize(wanted * names.size())
		_interval = args.interval
		_warm_at = _now() + args.warm_up
		_lead_frames = args.lead_frames
		_lead = args.lead
		var tree := Engine.get_main_loop() as SceneTree
		tree.physics_frame.connect(_on_tick)
		tree.process_frame.connect(_on_process)
		# A frame whose draw is awaited is drawn in full.
		if args.draw and not Drawing.headless:
			RenderingServer.frame_pre_draw.connect(_on_draw)
			RenderingServer.frame_post_draw.connect(_on_drawn)

	func on_released() -> void:
		_released = Time.get_ticks_usec()

	func on_frame_ended() -> void:
		if Clock.frame - asked > ABANDONED:
			abandon.call()
			return
		_worst_process = maxi(_worst_process, _process)
		_process = Time.get_ticks_usec() - _starts[-1] if _starts else 0
		if _now() <= _warm_at:
			_starts.clear()
		else:
			_lead_frames -= 1
		if _lead_frames > 0 or _now() < _warm_at + _lead:
			_worst_process = 0
			_worst_tick = 0
		else:
			sample_if_due()

	func sample_if_due() -> void:
		if taken == wanted or taken > 0 and _now() < _due:
			return
		for i: int in names.size():
			values[i * wanted + taken] = _read(names[i])
		_due = (_due if taken else _now()) + _interval
		taken += 1
		_worst_process = 0
		# A frame without a physics tick keeps the last one's time.
		_worst_tick = -absi(_worst_tick)

	func _now() -> int:
		return Clock.frame if Clock.lockstep else Time.get_ticks_usec()

	func _read(name: String) -> float:
		match name:
			"TIME_FPS":
				var rate := roundf(1e6 * (_starts.size() - 1) / (_starts[-1] - _starts[0]))
				return minf(rate, Engine.max_fps) if Engine.max_fps > 0 else rate
			"TIME_PROCESS":
				return _worst_process / 1e6
			"TIME_PHYSICS_PROCESS":
				return absi(_worst_tick) / 1e6
			"MEMORY_STATIC":
				return OS.get_static_memory_usage() - _link_memory()
			"MEMORY_STATIC_MAX":
				# An attached game may have reached its peak before any client came.
				return OS.get_static_memory_peak_usage() - (0 if Loader.config.attached else _link_memory())
		if Performance.has_custom_monitor(name):
			var value: Variant = Performance.get_custom_monitor(name)
			return float(value) if value is float or value is int else NAN
		return Performance.get_monitor(ClassDB.class_get_integer_constant(&"Performance", name))

	## Each client's WebSocket holds a ring for its largest request, and a copy of that request.
	func _link_memory() -> int:
		return Server.count_clients() * (nearest_po2(Link.MAX_REQUEST + 1) + Link.MAX_REQUEST)

	## The physics server calls bodies and areas back before a tick's signal. Where the engine
	## neither draws nor sleeps between frames, that lies in the gap since the frame's release.
	func _on_tick() -> void:
		_tick_began = _end_tick()
		if _released and (Clock.lockstep or not RenderingServer.render_loop_enabled and Engine.max_fps == 0):
			_gaps = _gaps.slice(1 - GAPS) + [_tick_began - _released]
			_tick_began -= _gaps[-1] if _gaps[-1] > DISPLAY_DELAY else _gaps.min()
		_released = 0

	func _end_tick() -> int:
		var now := Time.get_ticks_usec()
		if _tick_began:
			_worst_tick = maxi(_worst_tick, now - _tick_began)
		_tick_began = 0
		return now

	func _on_process() -> void:
		_released = 0
		_starts.append(_end_tick())
		while _starts.size() > 2 and _starts[-1] - _starts[1] >= 1_000_000:
			_starts.pop_front()

	func _on_draw() -> void:
		_draw_began = Time.get_ticks_usec()
		if _needs_screen:
			var root := (Engine.get_main_loop() as SceneTree).root
			RenderingServer.viewport_attach_to_screen(root.get_viewport_rid(), Rect2(Vector2.ZERO, root.size))

	func _on_drawn() -> void:
		if _draw_began:
			_process += Time.get_ticks_usec() - _draw_began


## Reports what decides which monitors mean anything in this run.
static func environment(_args: Dictionary) -> Dictionary:
	return { "code": "ok", "value": {
		"engine_version": Engine.get_version_info().string, "platform": OS.get_name(),
		"display_server": DisplayServer.get_name(), "headless": Drawing.headless,
		"adapter": RenderingServer.get_video_adapter_name(), "debug": OS.is_debug_build(),
		"physics_3d": ProjectSettings.get_setting_with_override("physics/3d/physics_engine"),
		"silent": AudioServer.get_output_latency() == 0.0, "custom": Performance.get_custom_monitor_names(),
	} }


static func start(args: Dictionary) -> Dictionary:
	_last_id += 1
	var meter := Meter.new(args)
	meter.abandon = stop.bind({ "id": _last_id })
	_meters[_last_id] = meter
	Clock.each_frame.append(meter.on_frame_ended)
	if args.lead_frames == 0 and args.warm_up == 0:
		meter.sample_if_due()
	return { "code": "ok", "value": _last_id }


## Reports the samples once they are all there: those of the first monitor, then of the next.
static func samples(args: Dictionary) -> Dictionary:
	var meter: Meter = _meters.get(args.id)
	if meter == null:
		return { "code": "ok", "value": false }
	meter.asked = Clock.frame
	# This runs when the agent lets go of the frame.
	meter.on_released.call_deferred()
	return { "code": "ok", "value": meter.values.to_byte_array() if meter.taken == meter.wanted else null }


## Freeing a meter disconnects it.
static func stop(args: Dictionary) -> Dictionary:
	_meters.erase(args.id)
	return { "code": "ok" }
