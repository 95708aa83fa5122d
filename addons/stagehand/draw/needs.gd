extends RefCounted
## Says what in a game depends on its frames being drawn.

const Census := preload("../core/census.gd")

static var _notifiers := Census.notifiers
static var _viewports := Census.viewports
## Each GPU particle node, with the time that its last particles still have to live.
static var _particles := Census.particles


## Whether nothing but the screen gets this viewport's picture, afresh on every frame.
static func is_only_shown(viewport: Viewport) -> bool:
	return viewport is Window or viewport.get_parent() is SubViewportContainer and not accumulates(viewport)


## Whether it matters later what a probe sees now: it keeps its first picture, or a notifier hears of being seen.
static func matters_later(probe: ReflectionProbe) -> bool:
	return probe.update_mode == ReflectionProbe.UPDATE_ONCE or _notifiers.keys().any(func(n: Node) -> bool: return n is Node3D)


static func accumulates(viewport: Viewport) -> bool:
	return viewport is SubViewport and viewport.render_target_clear_mode != SubViewport.CLEAR_MODE_ALWAYS


static func _mode(viewport: Viewport) -> int:
	return RenderingServer.viewport_get_update_mode(viewport.get_viewport_rid())


## Whether this viewport's picture may matter later, so that none of its draws can be left out.
static func runs_alone(viewport: Viewport) -> bool:
	if is_only_shown(viewport):
		return false
	return _mode(viewport) in [RenderingServer.VIEWPORT_UPDATE_ONCE, RenderingServer.VIEWPORT_UPDATE_ALWAYS]


## Whether this viewport is drawn only after its texture was.
static func waits_to_be_seen(viewport: Viewport) -> bool:
	return viewport is SubViewport and _mode(viewport) == RenderingServer.VIEWPORT_UPDATE_WHEN_VISIBLE


## 2D particles collide with a picture of the occluders, which has the viewport's size.
static func _collides_in_2d(node: Node) -> bool:
	if not node is GPUParticles2D:
		return false
	var material: Material = node.process_material
	if material is ShaderMaterial:
		return material.shader != null and "COLLI" in material.shader.code
	return material is ParticleProcessMaterial and material.collision_mode != ParticleProcessMaterial.COLLISION_DISABLED


static func needs_sight(watched: Array) -> bool:
	if not _particles.is_empty() and watched.any(_collides_in_2d):
		return true
	if _viewports.size() > 1:
		for viewport: Viewport in _viewports.keys().filter(waits_to_be_seen):
			if accumulates(viewport) or watched.any(viewport.is_ancestor_of):
				return true
	return false


static func builds_up() -> bool:
	for viewport: Viewport in _viewports:
		var camera := viewport.get_camera_3d()
		if camera:
			var environment := camera.environment if camera.environment else viewport.find_world_3d().environment
			if viewport.use_taa or environment and (environment.sdfgi_enabled or environment.volumetric_fog_enabled):
				return true
	return false


static func live_particles(step: float) -> Array:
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
