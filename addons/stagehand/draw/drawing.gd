extends RefCounted
## Decides how much of each frame to draw.
##
## A full draw costs far more than the rest of a frame, and little in a game depends on it.
## So a frame is not drawn at all, or drawn cheaply (see lens.gd) for the sake of screen
## notifiers and particles, or drawn in full if the game may look at the picture.

const Loader := preload("../core/loader.gd")
const Census := preload("../core/census.gd")
const Lifeline := preload("../core/lifeline.gd")
const Needs := preload("needs.gd")

## An effect that builds up over frames gets this many draws before a screenshot.
const WARM_UP_DRAWS := 16
## Six faces, and then the levels of roughness.
const DRAWS_FOR_A_PROBE := 16
## The renderer moves particles on by a millisecond for a step of exactly zero.
const NO_TIME := 1e-30
## How often a window that stands still answers its desktop.
const KEEP_ALIVE_USEC := 200_000

static var headless := DisplayServer.get_name() == "headless"
static var notifiers := Census.notifiers
static var viewports := Census.viewports
static var _root: Window
## An attached game keeps the engine's own render loop.
static var _draws_itself: bool = Loader.config.attached
## The frame that a window that stands still is showing.
static var _shown_frame := -1
static var _lenses := {}
## Time that the renderer has not been told of. Shaders read it as TIME.
static var _owed := 0.0
## Set when the test has changed the game since its last frame.
static var has_changes := false
## Whether the last frame was drawn in full, or is being drawn.
static var _is_full := false
## Whether the viewports hold the current frame's picture.
static var _has_picture := false


static func start(tree: SceneTree) -> void:
	_root = tree.root
	if not _draws_itself:
		RenderingServer.render_loop_enabled = false
		if not headless:
			RenderingServer.frame_pre_draw.connect(_on_draw)


static func stop() -> void:
	if RenderingServer.frame_pre_draw.is_connected(_on_draw):
		RenderingServer.frame_pre_draw.disconnect(_on_draw)
	_lenses.clear()


## Does what the engine's own draw would do for the game. Returns whether the game may have
## been called back.
static func end_frame() -> bool:
	has_changes = false
	if _draws_itself:
		return false
	var step := _root.get_process_delta_time()
	var awaited := not RenderingServer.frame_post_draw.get_connections().is_empty()
	if headless:
		if awaited or Loader.config.hooks_drawing:
			RenderingServer.frame_pre_draw.emit()
			RenderingServer.frame_post_draw.emit()
		return not notifiers.is_empty() and Loader.module("draw/headless").update() or awaited
	var watched := notifiers.keys()
	if not Census.particles.is_empty():
		watched.append_array(Needs.live_particles(step))
	if not Census.probes.is_empty():
		watched.append_array(Census.probes.keys().filter(Needs.matters_later))
	var was_full := _is_full
	_is_full = awaited or Loader.config.draw_all or Needs.needs_sight(watched)
	# A viewport that waits to be seen is up to date only from the second full frame on.
	_has_picture = _is_full and was_full and Census.probes.is_empty()
	if _is_full:
		_restore()
	elif watched or Loader.config.hooks_drawing or viewports.keys().any(Needs.runs_alone):
		_cheapen(watched)
	else:
		_owed += step
		return false
	if _owed > 0.0:
		# Particles that are waiting get this frame's time, and none of what is overdue.
		_draw_without(viewports.keys(), step)
		_catch_up()
		step = NO_TIME
	_draw(step)
	return awaited


## Gives the viewports a full picture for the game to read, if they have none.
static func ensure_picture() -> void:
	if not (_has_picture or _is_full):
		draw_picture()


## Draws the current frame in full, without letting time pass. Even that disturbs particles that
## collide, so a picture that is there already is kept.
static func draw_picture() -> void:
	if _draws_itself:
		_draw_aside(false)
		return
	if _has_picture and not has_changes and not Loader.config.show:
		return
	_has_picture = true
	if has_changes:
		has_changes = false
		# The renderer hears of a moved 3D node or camera only during a frame.
		_root.propagate_call(&"force_update_transform", [], true)
	_catch_up()
	_restore()
	var frozen := viewports.keys().filter(Needs.accumulates)
	if Census.probes:
		_finish_probes(frozen)
	var draws := 1
	if viewports.keys().any(Needs.waits_to_be_seen):
		draws = 3
	if not Loader.config.draw_all and Needs.builds_up():
		draws = WARM_UP_DRAWS
	for i: int in draws:
		_draw_without(frozen, NO_TIME)
	if RenderingServer.get_rendering_device() and Loader.module("draw/pipelines").finish():
		_draw_without(frozen, NO_TIME)


## The renderer takes several draws for each reflection probe in view, and does one probe at a time.
static func _finish_probes(frozen: Array) -> void:
	var watched := Census.probes.keys() + notifiers.keys()
	if not Needs.needs_sight(watched):
		_cheapen(watched)
	for i: int in DRAWS_FOR_A_PROBE * Census.probes.size():
		_draw_without(frozen, NO_TIME)
		if i > 0 and not RenderingServer.has_changed():
			break
	_restore()


## Does for a frozen game what the engine's debugger does at a breakpoint, so that the desktop does
## not report its window as not responding.
static func keep_window_alive() -> void:
	if headless:
		return
	DisplayServer.force_process_and_drop_events()
	# The engine draws a frame only after the agent has let it go.
	if _draws_itself and (has_changes or _shown_frame != Engine.get_process_frames()):
		_shown_frame = Engine.get_process_frames()
		_draw_aside(true)


## Draws an attached game once more, without its hearing of that.
static func _draw_aside(on_screen: bool) -> void:
	has_changes = false
	_root.propagate_call(&"force_update_transform", [], true)
	_draw_without(viewports.keys().filter(Needs.accumulates), NO_TIME, on_screen)


## Draws an overdue stretch of time at once, with nothing on screen to be moved by it.
static func _catch_up() -> void:
	if _owed > 0.0:
		_draw_without(viewports.keys(), _owed)
		_owed = 0.0


static func _draw_without(skipped: Array, step: float, on_screen: bool = false) -> void:
	var modes := {}
	for viewport: Viewport in skipped:
		var rid := viewport.get_viewport_rid()
		modes[rid] = RenderingServer.viewport_get_update_mode(rid)
		RenderingServer.viewport_set_update_mode(rid, RenderingServer.VIEWPORT_UPDATE_DISABLED)
	# The game must not hear of a draw that is not one of its frames.
	RenderingServer.set_block_signals(_draws_itself or _root in skipped)
	if _draws_itself:
		RenderingServer.force_draw(on_screen, step)
	else:
		_draw(step)
	RenderingServer.set_block_signals(false)
	for rid: RID in modes:
		RenderingServer.viewport_set_update_mode(rid, modes[rid])


static func _draw(step: float) -> void:
	if not Loader.config.show:
		var rid := _root.get_viewport_rid()
		RenderingServer.viewport_attach_to_screen(rid, Rect2(), DisplayServer.INVALID_WINDOW_ID)
		if RenderingServer.viewport_get_update_mode(rid) != RenderingServer.VIEWPORT_UPDATE_DISABLED:
			RenderingServer.viewport_set_update_mode(rid, RenderingServer.VIEWPORT_UPDATE_ALWAYS)
	Lifeline.drawing = true
	RenderingServer.force_draw(Loader.config.show, step)
	Lifeline.drawing = false


## Even without its render loop, the engine draws while it has resources to process, and may
## then wait a long time for its shaders.
static func _on_draw() -> void:
	if not Lifeline.drawing:
		Lifeline.drawing = true
		# A lasting connection would pass for a game that awaits the picture.
		RenderingServer.frame_post_draw.connect(func() -> void: Lifeline.drawing = false, CONNECT_ONE_SHOT)


static func _cheapen(watched: Array) -> void:
	var lens_script := Loader.module("draw/lens")
	for viewport: Viewport in viewports:
		if not _lenses.has(viewport) and Needs.is_only_shown(viewport) and _lenses.size() < lens_script.MAX_LENSES:
			_lenses[viewport] = lens_script.new(viewport)
			if not viewport.tree_exiting.is_connected(_restore):
				viewport.tree_exiting.connect(_restore, CONNECT_ONE_SHOT)
	lens_script.cheapen(_lenses.values(), watched, viewports.keys())


static func _restore() -> void:
	for lens: RefCounted in _lenses.values():
		lens.restore()
	_lenses.clear()
