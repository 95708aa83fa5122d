extends "rays.gd"
## The rays of a light.

const Query := preload("../tree/query.gd")

## How far towards the sun something can be and still cast a shadow.
const SKY := 1000.0
const SWEEP := 200

var light: Light3D
var _origin: Vector3
var _forward: Vector3
var _range: float
## The cosine of the widest angle between a ray and the light's axis.
var _cone := -1.0
## The stages of all the lights of one check, which most of them can share.
var _stages: Dictionary


func _init(of: Light3D, stages: Dictionary) -> void:
	light = of
	_stages = stages
	_origin = light.global_position
	_forward = -light.global_basis.z.normalized()
	_range = INF if light is DirectionalLight3D else light.get_param(Light3D.PARAM_RANGE)
	if light is SpotLight3D:
		_cone = cos(deg_to_rad(light.spot_angle))


## Lists the lights that shine.
static func lights() -> Array:
	return Query.below(Query.root, "Light3D").filter(func(l: Light3D) -> bool:
		if l is DirectionalLight3D and l.sky_mode == DirectionalLight3D.SKY_MODE_SKY_ONLY:
			return false
		return l.is_visible_in_tree() and l.light_energy > 0.0 and l.light_color.v > 0.0 and not (l.light_negative or l.editor_only))


func takes(node: Node3D) -> bool:
	return Meshes.layers_of(node) & light.light_cull_mask and node.get_world_3d() == light.get_world_3d()


func covers(box: AABB) -> bool:
	return _origin.clamp(box.position, box.end).distance_to(_origin) < _range


func _points(face: PackedVector3Array, corners: bool) -> Array:
	var points := _spread(face, corners)
	if light is DirectionalLight3D:
		return points
	# A small light on a large face is nearest straight above it, along its axis, or at an edge.
	for direction: Vector3 in [-Plane(face[0], face[1], face[2]).normal, _forward]:
		var hit: Variant = Geometry3D.ray_intersects_triangle(_origin, direction, face[0], face[1], face[2])
		if hit != null:
			points.append(hit)
	for i: int in 3:
		points.append(Geometry3D.get_closest_point_to_segment(_origin, face[i], face[(i + 1) % 3]))
	return points.filter(func(point: Vector3) -> bool:
		return point.distance_to(_origin) < _range and (_cone == -1.0 or _origin.direction_to(point).dot(_forward) >= _cone))


func _source(point: Vector3) -> Vector3:
	return point - _forward * SKY if light is DirectionalLight3D else _origin


## Without shadows, light passes through everything.
func _ray(from: Vector3, to: Vector3) -> Dictionary:
	return super(from, to) if light.shadow_enabled else {}


func _sweep() -> Array:
	var lines := []
	var turn := light.global_basis.orthonormalized()
	for i: int in SWEEP if light.shadow_enabled and not light is DirectionalLight3D else 0:
		var along := lerpf(1.0, _cone, (i + 0.5) / SWEEP)
		var across := Vector2.from_angle(i * PI * (3.0 - sqrt(5.0))) * sqrt(1.0 - along * along)
		lines.append([_origin, _origin + turn * Vector3(across.x, across.y, -along) * _range])
	return lines


func _build() -> Stage:
	var mask: int = light.get(&"shadow_caster_mask") if &"shadow_caster_mask" in light else light.light_cull_mask
	var key := [light.get_world_3d(), mask]
	if not _stages.has(key):
		var casters := Meshes.all().filter(func(node: Node3D) -> bool:
			if node is GeometryInstance3D and node.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_OFF:
				return false
			return node.is_visible_in_tree() and Meshes.layers_of(node) & mask and node.get_world_3d() == key[0])
		_stages[key] = Meshes.stage_of(casters, func(_box: AABB) -> bool: return true, true)
	return _stages[key]
