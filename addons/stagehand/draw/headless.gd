extends RefCounted
## Stands in for the renderer's screen notifiers, which never fire in a headless engine.

const Loader := preload("../core/loader.gd")
const Drawing := preload("drawing.gd")
const Shown := preload("../tree/shown.gd")

const ENABLED_MODES: Array[int] = [Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED]

## With physics interpolation, a frame shows each node where it was before the last tick.
static var _before_tick := {}
static var _refused := false
static var _has_csharp: bool = Loader.config.csharp


static func _static_init() -> void:
	var tree := Engine.get_main_loop() as SceneTree
	tree.physics_frame.connect(_on_physics_frame)


## Fires the notifiers whose state has changed, and returns whether there were any.
## This runs on every frame, so it calls getters, which take half the time of properties.
static func update() -> bool:
	var notifiers := Drawing.notifiers
	var viewports := Drawing.viewports
	var fired := false
	for notifier: Node in notifiers.keys():
		if fired and not notifiers.has(notifier):
			continue
		if _has_csharp:
			_refuse(notifier, "C# code cannot be told of it")
		var seen := _is_seen(notifier, viewports)
		if seen != (notifiers[notifier] > 0.0):
			notifiers[notifier] = 1.0 if seen else 0.0
			_fire(notifier, seen)
			fired = true
	return fired


static func is_on_screen(notifier: Node) -> bool:
	return Drawing.notifiers.get(notifier, 0.0) > 0.0


static func _on_physics_frame() -> void:
	_before_tick.clear()
	if (Engine.get_main_loop() as SceneTree).physics_interpolation:
		for notifier: Node in Drawing.notifiers:
			if notifier.is_physics_interpolated_and_enabled():
				_before_tick[notifier] = notifier.global_transform


static func _is_seen(notifier: Node, viewports: Dictionary) -> bool:
	if not notifier.is_visible_in_tree():
		return false
	var transform: Variant = notifier.get_global_transform()
	if _before_tick and _before_tick.has(notifier):
		transform = _before_tick[notifier].interpolate_with(transform, Engine.get_physics_interpolation_fraction())
	for viewport: Viewport in viewports:
		if viewport is SubViewport and viewport.render_target_update_mode == SubViewport.UPDATE_DISABLED:
			continue
		if _sees_2d(viewport, notifier, transform) if notifier is Node2D else _sees_3d(viewport, notifier, transform):
			return true
	return false


static func _sees_2d(viewport: Viewport, notifier: VisibleOnScreenNotifier2D, transform: Transform2D) -> bool:
	var canvas := notifier.get_canvas_transform()
	if viewport != notifier.get_viewport():
		if viewport.find_world_2d().canvas != notifier.get_canvas():
			return false
		canvas = viewport.get_canvas_transform()
	var rect := viewport.get_global_canvas_transform() * canvas * transform * notifier.get_rect()
	if not Rect2(Vector2.ZERO, viewport.get_visible_rect().size).intersects(rect, true):
		return false
	return notifier.get_visibility_layer() & viewport.get_canvas_cull_mask() != 0 and Shown.opacity(notifier) >= Shown.FAINTEST


static func _sees_3d(viewport: Viewport, notifier: VisibleOnScreenNotifier3D, transform: Transform3D) -> bool:
	var camera := viewport.get_camera_3d()
	if camera == null or camera.get_world_3d() != notifier.get_world_3d() or not camera.cull_mask & notifier.layers:
		return false
	if viewport.use_occlusion_culling:
		_refuse(notifier, "occlusion culling needs a renderer")
	var box := transform * notifier.aabb
	for plane: Plane in camera.get_frustum():
		if plane.distance_to(box.get_center()) >= plane.normal.abs().dot(box.size / 2.0):
			return false
	return true


static func _fire(notifier: Node, seen: bool) -> void:
	notifier.emit_signal(&"screen_entered" if seen else &"screen_exited")
	if is_instance_valid(notifier) and (notifier is VisibleOnScreenEnabler2D or notifier is VisibleOnScreenEnabler3D):
		var enabled: Node = notifier.get_node_or_null(notifier.enable_node_path)
		if enabled:
			enabled.process_mode = ENABLED_MODES[notifier.enable_mode] if seen else Node.PROCESS_MODE_DISABLED


static func _refuse(notifier: Node, reason: String) -> void:
	if not _refused:
		_refused = true
		push_error("Stagehand: the screen notifier %s cannot work in a headless run, as %s. Launch without Headless()." % [
			notifier.get_path(), reason,
		])
