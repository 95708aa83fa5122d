extends RefCounted
## The player's mouse. Positions are whole pixels of the window.

const Loader := preload("../core/loader.gd")

static var position := Vector2.ZERO
static var buttons := 0
static var _root: Window
static var _has_real_pointer := DisplayServer.has_feature(DisplayServer.FEATURE_MOUSE_WARP)
static var _screen_size := Vector2i.ZERO
static var _shift := Vector2i.ZERO
## Where the desktop's pointer was before it was borrowed.
static var _borrowed_from: Variant = null
## In an attached game: the pixels that the real pointer was lately put on, each with its frame.
static var _warps := {}
static var _is_moving := false
static var _has_clicked := false


static func start(root: Window) -> void:
	_root = root
	if Loader.config.attached:
		root.window_input.connect(_on_window_input)
	elif _has_real_pointer:
		# The window then gets no events from the real pointer, which would echo each warp.
		DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_MOUSE_PASSTHROUGH, true)
		if Loader.config.desktop:
			DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_NO_FOCUS, true)
		else:
			# Where a headless pointer starts.
			Input.warp_mouse(Vector2.ZERO)
		root.tree_entered.connect(_ignore_window_events, CONNECT_ONE_SHOT)


## The pointer leaving and the focus changing would reach the game on arbitrary frames.
static func _ignore_window_events() -> void:
	DisplayServer.window_set_window_event_callback(Callable())


## An attached game keeps its real mouse, which reports each warp as a motion of its own. That
## cannot be held back, so it is made to say nothing new.
static func _on_window_input(event: InputEvent) -> void:
	const ECHO_FRAMES := 3
	if _is_moving or not event is InputEventMouseMotion:
		return
	if Engine.get_process_frames() - _warps.get(event.position.round(), -ECHO_FRAMES - 1) <= ECHO_FRAMES:
		_placed(event)
		for name: StringName in [&"relative", &"screen_relative", &"velocity", &"screen_velocity"]:
			event.set(name, Vector2.ZERO)
	else:
		position = event.position
		_warps.clear()


## Where the pointer is in the main viewport's coordinates.
static func in_viewport() -> Vector2:
	return _root.get_final_transform().affine_inverse() * position


## Moves to a pixel, or with [param exact] to a fraction of one, and lets the game handle that at once.
static func move(to: Vector2, exact: bool = false) -> void:
	to = to if exact else to.round()
	if to != position or buttons == 0:
		var relative := to - position
		place(to)
		send(motion(relative))
		_is_moving = true
		Input.flush_buffered_events()
		_is_moving = false


## Puts the pointer somewhere without an event. Games that poll the mouse read the real one.
static func place(to: Vector2) -> void:
	position = to
	if not _has_real_pointer or Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		return
	if not Loader.config.desktop:
		_keep_on_screen(to.round())
	elif _borrowed_from == null:
		_borrowed_from = DisplayServer.mouse_get_position() - DisplayServer.window_get_position()
	Input.warp_mouse(to.round())
	if Loader.config.attached:
		_warps[to.round()] = Engine.get_process_frames()
		# Asking waits for the warp, whose echo would otherwise come at any time.
		DisplayServer.mouse_get_position()


## The pointer cannot leave the screen, so a window that has outgrown it is moved.
static func _keep_on_screen(point: Vector2i) -> void:
	if _screen_size == Vector2i.ZERO:
		_screen_size = DisplayServer.screen_get_size()
	var shift := (_screen_size - Vector2i.ONE - point).min(Vector2i.ZERO)
	if shift != _shift:
		_shift = shift
		_root.position = shift


## Puts the desktop's pointer back.
static func give_back() -> void:
	if Loader.config.attached and _borrowed_from != null:
		# The game would see it go. That is fair only after a click, for a person who was busy elsewhere.
		if not _has_clicked or buttons != 0 or Rect2i(Vector2i.ZERO, _root.size).has_point(_borrowed_from):
			_borrowed_from = null
	_has_clicked = false
	if _borrowed_from != null:
		Input.warp_mouse(_borrowed_from)
		# Asking waits for the warp, which must be over before another game takes its turn.
		DisplayServer.mouse_get_position()
		_borrowed_from = null


static func motion(relative: Vector2) -> InputEventMouseMotion:
	var event := InputEventMouseMotion.new()
	event.relative = relative
	event.screen_relative = relative
	event.velocity = relative * 60.0
	event.screen_velocity = event.velocity
	return _placed(event)


static func button(index: int, pressed: bool, double: bool) -> InputEventMouseButton:
	var mask := 1 << (index - 1)
	buttons = buttons | mask if pressed else buttons & ~mask
	_has_clicked = true
	var event := InputEventMouseButton.new()
	event.button_index = index as MouseButton
	event.pressed = pressed
	event.double_click = double
	return _placed(event)


## Queues an event for the start of the next frame, where a real one would arrive.
static func send(event: InputEvent) -> void:
	if Loader.config.attached and event is InputEventKey:
		event.set_meta(&"stagehand", true) # The feedback control takes only a person's keys.
	if event is InputEventWithModifiers and not event is InputEventKey:
		event.shift_pressed = Input.is_key_pressed(KEY_SHIFT)
		event.ctrl_pressed = Input.is_key_pressed(KEY_CTRL)
		event.alt_pressed = Input.is_key_pressed(KEY_ALT)
		event.meta_pressed = Input.is_key_pressed(KEY_META)
	if Input.use_accumulated_input:
		Input.parse_input_event(event)
	else:
		# Delivered now, a press would never count as "just pressed".
		Input.use_accumulated_input = true
		Input.parse_input_event(event)
		Input.use_accumulated_input = false


static func _placed(event: InputEventMouse) -> InputEventMouse:
	event.position = position
	event.global_position = position
	event.button_mask = buttons
	return event
