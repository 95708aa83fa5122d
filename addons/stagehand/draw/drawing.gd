extends RefCounted
## Decides how much of each frame to draw.
##
## A full draw costs far more than the rest of a frame, and little in a game depends on it.
## So a frame is not drawn at all, or drawn cheaply (see lens.gd) for the sake of screen
## notifiers and particles, or drawn in full if the game may look at the picture.

const Loader := preload("../core/loader.gd")
const Census := preload("../core/census.gd")
const Lifeline := preload("../core/lifeline.gd")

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
## Each GPU particle node, with the time that its last particles still have to live.
static var _particles := Census.particles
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


static func stop() -> void:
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
	if not _particles.is_empty():
		watched.append_array(_live_particles(step))
	if not Census.probes.is_empty():
		watched.append_array(Census.probes.keys().filter(_matters_later))
	var was_full := _is_full
	_is_full = awaited or Loader.config.draw_all or _needs_sight(watched)
	# A viewport that waits to be seen is up to date only from the second full frame on.
	_has_picture = _is_full and was_full and Census.probes.is_empty()
	if _is_full:
		_restore()
	elif watched or Loader.config.hooks_drawing or viewports.keys().any(_runs_alone):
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
	var frozen := viewports.keys().filter(_accumulates)
	if Census.probes:
		_finish_probes(frozen)
	var draws := 1
	if viewports.keys().any(_waits_to_be_seen):
		draws = 3
	if not Loader.config.draw_all and _builds_up():
		draws = WARM_UP_DRAWS
	for i: int in draws:
		_draw_without(frozen, NO_TIME)
	if RenderingServer.get_rendering_device() and Loader.module("draw/pipelines").finish():
		_draw_without(frozen, NO_TIME)


## The renderer takes several draws for each reflection probe in view, and does one probe at a time.
static func _finish_probes(frozen: Array) -> void:
	var watched := Census.probes.keys() + notifiers.keys()
	if not _needs_sight(watched):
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
	_draw_without(viewports.keys().filter(_accumulates), NO_TIME, on_screen)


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


static func _cheapen(watched: Array) -> void:
	var lens_script := Loader.module("draw/lens")
	for viewport: Viewport in viewports:
		if not _lenses.has(viewport) and _is_only_shown(viewport) and _lenses.size() < lens_script.MAX_LENSES:
			_lenses[viewport] = lens_script.new(viewport)
			if not viewport.tree_exiting.is_connected(_restore):
				viewport.tree_exiting.connect(_restore, CONNECT_ONE_SHOT)
	lens_script.cheapen(_lenses.values(), watched, viewports.keys())


static func _restore() -> void:
	for lens: RefCounted in _lenses.values():
		lens.restore()
	_lenses.clear()


## Whether nothing but the screen gets this viewport's picture, afresh on every frame.
static func _is_only_shown(viewport: Viewport) -> bool:
	return viewport is Window or viewport.get_parent() is SubViewportContainer and not _accumulates(viewport)


## Whether it matters later what a probe sees now: it keeps its first picture, or a notifier hears of being seen.
static func _matters_later(probe: ReflectionProbe) -> bool:
	return probe.update_mode == ReflectionProbe.UPDATE_ONCE or notifiers.keys().any(func(n: Node) -> bool: return n is Node3D)


static func _accumulates(viewport: Viewport) -> bool:
	return viewport is SubViewport and viewport.render_target_clear_mode != SubViewport.CLEAR_MODE_ALWAYS


static func _mode(viewport: Viewport) -> int:
	return RenderingServer.viewport_get_update_mode(viewport.get_viewport_rid())


## Whether this viewport's picture may matter later, so that none of its draws can be left out.
static func _runs_alone(viewport: Viewport) -> bool:
	if _is_only_shown(viewport):
		return false
	return _mode(viewport) in [RenderingServer.VIEWPORT_UPDATE_ONCE, RenderingServer.VIEWPORT_UPDATE_ALWAYS]


## Whether this viewport is drawn only after its texture was.
static func _waits_to_be_seen(viewport: Viewport) -> bool:
	return viewport is SubViewport and _mode(viewport) == RenderingServer.VIEWPORT_UPDATE_WHEN_VISIBLE


## 2D particles collide with a picture of the occluders, which has the viewport's size.
static func _collides_in_2d(node: Node) -> bool:
	if not node is GPUParticles2D:
		return false
	var material: Material = node.process_material
	if material is ShaderMaterial:
		return material.shader != null and "COLLI" in material.shader.code
	return material is ParticleProcessMaterial and material.collision_mode != ParticleProcessMaterial.COLLISION_DISABLED


static func _needs_sight(watched: Array) -> bool:
	if not _particles.is_empty() and watched.any(_collides_in_2d):
		return true
	if viewports.size() > 1:
		for viewport: Viewport in viewports.keys().filter(_waits_to_be_seen):
			if _accumulates(viewport) or watched.any(viewport.is_ancestor_of):
				return true
	return false


static func _builds_up() -> bool:
	for viewport: Viewport in viewports:
		var camera := viewport.get_camera_3d()
		if camera:
			var environment := camera.environment if camera.environment else viewport.find_world_3d().environment
			if viewport.use_taa or environment and (environment.sdfgi_enabled or environment.volumetric_fog_enabled):
				return true
	return false


static func _live_particles(step: float) -> Array:
	var live := []
	for emitter: Node in _particles:
		# A sub-emitter emits nothing by itself, so it is live with the emitter that feeds it.
		if emitter.emitting:
			_particles[emitter] = emitter.lifetime * 2.0
		elif emitter.can_process():
			_particles[emitter] -= step * emitter.speed_scale
		if _particles[emitter] > 0.0 and emitter.is_visible_in_tree():
			live.append(emitter)
			var fed: Node = emitter.get_node_or_null(emitter.sub_emitter) if emitter.sub_emitter else null
			if _particles.has(fed):
				_particles[fed] = fed.lifetime * 2.0
	return live
