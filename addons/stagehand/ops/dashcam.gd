extends RefCounted
## Operations on the dashcam, a ring of the game's recent states, pictures and markers.
##
## The ring starts with whole states, and each later frame holds what changed.

const Census := preload("../core/census.gd")
const Clock := preload("../core/clock.gd")
const Drawing := preload("../draw/drawing.gd")
const Query := preload("../tree/query.gd")
const State := preload("../world/state.gd")

## A game emits this on the Engine singleton, which does nothing while there is no such signal.
const MARKER := &"stagehand_marker"
const MAX_BYTES := 32 << 20
const MAX_MARKERS := 1000
## On the wall clock, the game gets this many times as long between pictures as one took.
const PICTURE_REST := 8
## Reading the screen back in an emitter's first frames changes where its GPU particles go. A
## picture waits for those frames to pass, though not for longer than this many seconds.
const EMITTER_FRAMES := 4
const LONGEST_DELAY := 0.5
## A frame that was held for longer than this counts as this long.
const LONGEST_FRAME := 0.25

static var _camera: Camera
static var _last: Ring


class Ring:
	var settings: Dictionary
	## The states before the first of the frames, by the number of their node.
	var base := {}
	var frames: Array[Dictionary] = []
	var markers: Array[Dictionary] = []
	var bytes := 0
	var dropped_markers := 0
	## The most nodes that one frame had no room for.
	var omitted := 0

	func add(frame: Dictionary) -> void:
		frames.append(frame)
		bytes += frame.changes.size()
		# Half a frame allows for rounding.
		while frames.size() > 1 and (bytes > MAX_BYTES or frame.time - frames[0].time > settings.length + 0.008):
			var oldest: Dictionary = frames.pop_front()
			bytes -= oldest.changes.size() + oldest.get("picture", []).size()
			apply(oldest, base)
		while markers and markers[0].frame < frames[0].frame:
			markers.pop_front()

	func apply(frame: Dictionary, states: Dictionary) -> Dictionary:
		var changes: Dictionary = bytes_to_var(frame.changes)
		for number: int in changes:
			if changes[number] == null:
				states.erase(number)
			else:
				states.get_or_add(number, {}).merge(changes[number], true)
		return states

	func mark(frame: int, label: String, source: String) -> void:
		markers.append({ "frame": frame, "label": State.brief(label), "source": source })
		if markers.size() > MAX_MARKERS:
			markers.pop_front()
			dropped_markers += 1


class Camera:
	var ring := Ring.new()
	## The nodes that are recorded when no query says which.
	var actors := {}
	var _settings: Dictionary
	## The number and the last state of each node, by its id.
	var _known := {}
	var _numbered := 0
	var _time := 0.0
	var _wall := Time.get_ticks_usec()
	var _picture_due := 0.0
	var _calm_from := Clock.frame + EMITTER_FRAMES if Census.particles else 0
	var _draw_began := 0
	var _draws_left := 0
	var _first_frame := Clock.frame - Engine.get_process_frames()

	func _init(settings: Dictionary) -> void:
		_settings = settings
		ring.settings = settings
		Query.root.get_tree().node_added.connect(_on_any_node_added)
		if settings.query.is_empty():
			Query.root.get_tree().node_added.connect(on_node_added)
			Query.root.get_tree().node_removed.connect(on_node_removed)
			for node: Node in Query.below(Query.root):
				on_node_added(node)

	func on_node_added(node: Node) -> void:
		if node.get_script() or node is CollisionObject2D or node is CollisionObject3D or node is Camera2D or node is Camera3D:
			# Scenery is seldom what is looked for, and would crowd out the rest.
			if node.get_script() or not node.get_class() in ["StaticBody2D", "StaticBody3D"]:
				actors[node] = true

	func on_node_removed(node: Node) -> void:
		actors.erase(node)

	## Returns the nodes that there is room for.
	func nodes() -> Array:
		var found: Array = State.select(_settings.query) if _settings.query else actors.keys()
		ring.omitted = maxi(ring.omitted, found.size() - _settings.most)
		return found.slice(0, _settings.most)

	func on_marker(label: Variant = "") -> void:
		if OS.get_thread_caller_id() == OS.get_main_thread_id():
			ring.mark(_first_frame + Engine.get_process_frames(), str(label), "game")
		else:
			on_marker.call_deferred(label)

	func on_frame_ended() -> void:
		var now := Time.get_ticks_usec()
		_time += 1.0 / Clock.FRAME_RATE if Clock.lockstep else minf((now - _wall) / 1e6, LONGEST_FRAME)
		_wall = now
		record()
		var due := _picture_due + (LONGEST_DELAY if Clock.lockstep and Clock.frame < _calm_from else 0.0)
		if _settings.picture_every > 0.0 and not Drawing.headless and _draws_left == 0 and _time + 0.008 >= due:
			_picture_due = _time + _settings.picture_every
			# A viewport that waits to be seen is up to date only from the second full frame on.
			_draws_left = 2 if Census.viewports.size() > 1 and not RenderingServer.render_loop_enabled else 1
			_draw_began = now
			# The frame's own draw is then a full one. A draw of ours would be heard by the game.
			RenderingServer.frame_post_draw.connect(_on_drawn)

	func record() -> void:
		var known := {}
		var changes := {}
		for node: Node in nodes():
			var state := State.read(node, _settings.properties)
			var before: Array = _known.get(node.get_instance_id(), [_numbered + 1, {}])
			_numbered = maxi(_numbered, before[0])
			known[node.get_instance_id()] = [before[0], state]
			if before[1] != state:
				changes[before[0]] = State.changed(before[1], state)
		for id: int in _known:
			if not known.has(id):
				changes[_known[id][0]] = null
		_known = known
		ring.add({ "frame": Clock.frame, "time": _time, "changes": var_to_bytes(changes) })

	func _on_any_node_added(node: Node) -> void:
		if node is GPUParticles2D or node is GPUParticles3D:
			_calm_from = Clock.frame + EMITTER_FRAMES

	func _on_drawn() -> void:
		_draws_left -= 1
		if _draws_left > 0:
			return
		RenderingServer.frame_post_draw.disconnect(_on_drawn)
		var image := Query.root.get_texture().get_image()
		if image == null or image.is_empty():
			return
		var scale := minf(1.0, float(_settings.side) / maxi(image.get_width(), image.get_height()))
		image.convert(Image.FORMAT_RGB8)
		if Query.root.use_hdr_2d:
			image.call(&"linear_to_srgb")
		while scale <= 0.5:
			image.shrink_x2()
			scale *= 2.0
		image.resize(maxi(1, roundi(image.get_width() * scale)), maxi(1, roundi(image.get_height() * scale)))
		ring.frames[-1].picture = image.save_jpg_to_buffer(0.75)
		ring.bytes += ring.frames[-1].picture.size()
		if not Clock.lockstep:
			_picture_due = maxf(_picture_due, _time + PICTURE_REST * (Time.get_ticks_usec() - _draw_began) / 1e6)


static func start(args: Dictionary) -> Dictionary:
	if _camera:
		return { "code": "dashcam_running" }
	var camera := Camera.new(args)
	var checked := State.check(camera.nodes(), args.properties)
	if checked.code != "ok":
		return checked
	_camera = camera
	_last = camera.ring
	if not Engine.has_user_signal(MARKER):
		Engine.add_user_signal(MARKER)
	Engine.connect(MARKER, camera.on_marker)
	# Every frame is looked at now, so each must end with its layout done.
	Census.has_drawn = true
	Clock.each_frame.append(camera.on_frame_ended)
	camera.record()
	return { "code": "ok" }


## Freeing the camera disconnects it. Its ring stays until the next start.
static func stop(_args: Dictionary) -> Dictionary:
	_camera = null
	return { "code": "ok" if _last else "no_dashcam" }


static func mark(args: Dictionary) -> Dictionary:
	if _camera == null:
		return { "code": "no_dashcam" }
	_last.mark(Clock.frame, args.label, "client")
	return { "code": "ok" }


static func clip(_args: Dictionary) -> Dictionary:
	if _last == null:
		return { "code": "no_dashcam" }
	var whole := var_to_bytes(_last.apply(_last.frames[0], _last.base.duplicate(true)))
	return { "code": "ok", "value": {
		"frames": [_last.frames[0].merged({ "changes": whole }, true)] + _last.frames.slice(1), "markers": _last.markers,
		"omitted_nodes": _last.omitted, "dropped_markers": _last.dropped_markers,
	} }
