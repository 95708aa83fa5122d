extends RefCounted
## Makes one viewport cheap to draw: tiny, and blind to all but the watched nodes.
##
## Only the rendering server is told, so the scene sees no change. The view keeps its exact
## shape, so notifiers fire on the frames on which they would in a full draw.

const Bounds := preload("../tree/bounds.gd")

## A 3D camera sees 20 layers. Each lens takes one of the spare bits above them.
const FIRST_SPARE_LAYER := 20
const MAX_LENSES := 11
const ALL_LAYERS := 0xFFFFFFFF
const CANVAS_BIT := 1 << 31
## The renderer needs a few pixels for its smallest buffers.
const SMALLEST := 16

var _viewport: Viewport
var _camera: Camera3D
var _environment := Environment.new()
var _attributes := CameraAttributesPractical.new()


func _init(viewport: Viewport) -> void:
	_viewport = viewport


## Readies every lens for one draw. The scene may have undone some of it since the last.
static func cheapen(lenses: Array, watched: Array, viewports: Array) -> void:
	# A spare bit would show a node to a viewport that leaves its layer out.
	var blind_2d := viewports.all(func(v: Viewport) -> bool: return v.canvas_cull_mask == ALL_LAYERS)
	var marked := {}
	var has_3d := false
	for node: Node in watched:
		if node is VisualInstance3D:
			has_3d = true
			_mark_3d(node, lenses)
		elif blind_2d:
			_mark_2d(node, marked)
	for i: int in lenses.size():
		lenses[i]._apply(1 << (FIRST_SPARE_LAYER + i), blind_2d, has_3d)


## The canvas is culled from the top down, so the way to a node must be marked too.
static func _mark_2d(node: Node, marked: Dictionary) -> void:
	while node is CanvasItem and not marked.has(node):
		marked[node] = true
		if node.visibility_layer != 0:
			RenderingServer.canvas_item_set_visibility_layer(node.get_canvas_item(), node.visibility_layer | CANVAS_BIT)
		node = node.get_parent()


static func _mark_3d(node: VisualInstance3D, lenses: Array) -> void:
	var layers := node.layers
	for i: int in lenses.size():
		var camera: Camera3D = lenses[i]._viewport.get_camera_3d()
		if camera and camera.cull_mask & node.layers:
			layers |= 1 << (FIRST_SPARE_LAYER + i)
	RenderingServer.instance_set_layer_mask(node.get_instance(), layers)


func restore() -> void:
	var rid := _viewport.get_viewport_rid()
	var size := _full_size()
	RenderingServer.viewport_set_size(rid, size.x, size.y)
	_viewport.global_canvas_transform = _viewport.global_canvas_transform
	RenderingServer.viewport_set_canvas_cull_mask(rid, _viewport.canvas_cull_mask)
	RenderingServer.viewport_set_disable_3d(rid, _viewport.disable_3d)
	RenderingServer.viewport_set_msaa_3d(rid, _viewport.msaa_3d as int)
	_restore_camera()


func _apply(layer: int, blind_2d: bool, has_3d: bool) -> void:
	var rid := _viewport.get_viewport_rid()
	var camera := _viewport.get_camera_3d() if has_3d else null
	var full := _full_size()
	var tiny := _tiny_size(full, camera != null)
	RenderingServer.viewport_set_size(rid, tiny.x, tiny.y)
	var shrink := Transform2D().scaled(Vector2(tiny) / _viewport.get_visible_rect().size.max(Vector2.ONE))
	RenderingServer.viewport_set_global_canvas_transform(rid, shrink * _viewport.global_canvas_transform)
	RenderingServer.viewport_set_canvas_cull_mask(rid, CANVAS_BIT if blind_2d else _viewport.canvas_cull_mask)
	RenderingServer.viewport_set_disable_3d(rid, _viewport.disable_3d or camera == null)
	if camera != _camera:
		_restore_camera()
	_camera = camera
	if camera:
		RenderingServer.viewport_set_msaa_3d(rid, RenderingServer.VIEWPORT_MSAA_DISABLED)
		RenderingServer.camera_set_cull_mask(camera.get_camera_rid(), layer)
		# In a game that has none, a plain one would leave its settings behind in the renderer.
		var world := camera.get_world_3d()
		if camera.environment or world.environment or world.fallback_environment:
			RenderingServer.camera_set_environment(camera.get_camera_rid(), _environment.get_rid())
		if camera.attributes or world.camera_attributes:
			RenderingServer.camera_set_camera_attributes(camera.get_camera_rid(), _attributes.get_rid())


func _restore_camera() -> void:
	if is_instance_valid(_camera):
		var rid := _camera.get_camera_rid()
		RenderingServer.camera_set_cull_mask(rid, _camera.cull_mask)
		RenderingServer.camera_set_environment(rid, _camera.environment.get_rid() if _camera.environment else RID())
		RenderingServer.camera_set_camera_attributes(rid, _camera.attributes.get_rid() if _camera.attributes else RID())
	_camera = null


func _full_size() -> Vector2i:
	return Bounds.pixel_size(_viewport)


## A camera takes its aspect from the size, and occlusion culling its precision.
func _tiny_size(full: Vector2i, has_camera: bool) -> Vector2i:
	if mini(full.x, full.y) <= SMALLEST or has_camera and _viewport.use_occlusion_culling:
		return full
	if not has_camera:
		return Vector2i(SMALLEST, SMALLEST)
	var divisor := full.x
	var rest := full.y
	while rest:
		var next := divisor % rest
		divisor = rest
		rest = next
	var unit := full / divisor
	return unit * ceili(float(SMALLEST) / mini(unit.x, unit.y))
