extends "rays.gd"
## The rays of a camera.

const Census := preload("../core/census.gd")

## The picture is swept with this many rays each way.
const SWEEP := 40

var camera: Camera3D
var _eye: Transform3D
## The near plane comes first. Each faces outward.
var _planes: Array[Plane]


func _init(of: Camera3D) -> void:
	camera = of
	_eye = camera.get_camera_transform()
	_planes = camera.get_frustum()


## Returns the current camera of a node's viewport, or else the first that shows its world.
## For a node that is not in 3D, any world will do.
static func camera_for(node: Node) -> Camera3D:
	for viewport: Viewport in [node.get_viewport()] + Census.viewports.keys():
		var current := viewport.get_camera_3d()
		if current and not viewport.disable_3d and (not node is Node3D or current.get_world_3d() == node.get_world_3d()):
			return current
	return null


func takes(node: Node3D) -> bool:
	if not (Meshes.is_drawn(node) and Meshes.layers_of(node) & camera.cull_mask and node.get_world_3d() == camera.get_world_3d()):
		return false
	if node is GeometryInstance3D and (node.visibility_range_begin > 0.0 or node.visibility_range_end > 0.0):
		var distance := _eye.origin.distance_to(node.global_transform * node.get_aabb().get_center())
		return distance >= node.visibility_range_begin and (node.visibility_range_end == 0.0 or distance <= node.visibility_range_end)
	return true


func covers(box: AABB) -> bool:
	var middle := box.get_center()
	for plane: Plane in _planes:
		if plane.distance_to(middle) > plane.normal.abs().dot(box.size) / 2.0:
			return false
	return true


func _points(face: PackedVector3Array, corners: bool) -> Array:
	for plane: Plane in _planes:
		face = Geometry3D.clip_polygon(face, plane)
	return _spread(face, corners)


func _source(point: Vector3) -> Vector3:
	return point + _eye.basis.z * camera.far if camera.projection == Camera3D.PROJECTION_ORTHOGONAL else _eye.origin


func _start(point: Vector3) -> Vector3:
	var near: Variant = _planes[0].intersects_segment(_source(point), point)
	return near if near != null else point


func _sweep() -> Array:
	var lines := []
	var cell := camera.get_viewport().get_visible_rect().size / SWEEP
	for i: int in SWEEP * SWEEP:
		var pixel := cell * Vector2(i % SWEEP + 0.5, floori(float(i) / SWEEP) + 0.5)
		lines.append([camera.project_position(pixel, camera.near), camera.project_position(pixel, camera.far)])
	return lines


func _build() -> Stage:
	return Meshes.stage_of(Meshes.all().filter(takes), covers, false)
