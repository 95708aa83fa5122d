extends RefCounted
## Finds whether the rays of a camera or a light get to some meshes.
##
## A subclass says where the rays come from, and which points they can reach at all.

const Meshes := preload("meshes.gd")
const Stage := preload("stage.gd")

enum Result { OUT_OF_REACH, BLOCKED, REACHED }

## A mesh is tried at this many triangles, and if none is reached, at the larger number.
const FEW_FACES := 16
const MANY_FACES := 512
## A hit this near to a point is on the point's own surface.
const NEAR := 0.002

## What stopped the first ray of the last [method reach] that was stopped.
var blocker: Node3D
var _stage: Stage
## The nodes that the sweep hit, once it has been made.
var _swept := {}


## Tries the parts of one thing, which do not count as hiding each other.
func reach(parts: Array) -> Result:
	blocker = null
	var result := Result.OUT_OF_REACH
	var in_range := false
	for node: Node3D in parts.filter(takes):
		for piece: Array in Meshes.pieces_of(node):
			if covers(Meshes.box_of(piece)):
				in_range = true
				var count := floori(Meshes.faces_of(piece[0]).size() / 3.0)
				for most: int in [FEW_FACES, MANY_FACES] if count > FEW_FACES else [FEW_FACES]:
					result = maxi(result, _reach_piece(node, piece, mini(count, most), parts)) as Result
					if result == Result.REACHED:
						return result
	# Points on a large thing lie far apart, and may all miss the part that is reached.
	if in_range and _swept.is_empty():
		_swept[null] = true
		for line: Array in _sweep():
			_swept[_ray(line[0], line[1]).get("node")] = true
	return Result.REACHED if in_range and parts.filter(takes).any(func(node: Node3D) -> bool: return _swept.has(node)) else result


## Whether a node is one that these rays are for.
func takes(_node: Node3D) -> bool:
	return true


func _reach_piece(node: Node3D, piece: Array, tries: int, parts: Array) -> Result:
	var faces := Meshes.faces_of(piece[0])
	var place: Transform3D = piece[1]
	var front := 0.0 if Meshes.is_two_sided(node, piece[0]) else signf(place.basis.determinant())
	var result := Result.OUT_OF_REACH
	for i: int in tries:
		var first := 3 * floori(i * (faces.size() / 3.0) / tries)
		var face := place * faces.slice(first, first + 3)
		var normal := (face[2] - face[0]).cross(face[1] - face[0])
		if normal == Vector3.ZERO or front * normal.dot(_source(face[0]) - face[0]) < 0.0:
			continue
		for point: Vector3 in _points(face, tries <= FEW_FACES):
			var hit := _ray(_start(point), point)
			if hit.is_empty() or hit.node in parts or hit.position.distance_to(point) < NEAR:
				return Result.REACHED
			blocker = blocker if blocker else hit.node
			result = Result.BLOCKED
	return result


func _ray(from: Vector3, to: Vector3) -> Dictionary:
	if _stage == null:
		_stage = _build()
	return _stage.ray(from, to)


## Returns the middle of a polygon and, with [param corners], a point just within each corner.
static func _spread(polygon: PackedVector3Array, corners: bool) -> Array:
	var middle := Vector3.ZERO
	for corner: Vector3 in polygon:
		middle += corner / polygon.size()
	var points := [middle] if polygon else []
	for corner: Vector3 in polygon if corners else PackedVector3Array():
		points.append(middle.lerp(corner, 0.95))
	return points


## Whether rays may get into a box.
func covers(_box: AABB) -> bool:
	return true


## Returns points of a triangle that are within reach.
func _points(face: PackedVector3Array, corners: bool) -> Array:
	return _spread(face, corners)


## Returns where the ray to a point comes from.
func _source(point: Vector3) -> Vector3:
	return point


## Returns from where on that ray things are in the way.
func _start(point: Vector3) -> Vector3:
	return _source(point)


## Returns [from, to] for rays that are spread over all that is within reach.
func _sweep() -> Array:
	return []


func _build() -> Stage:
	return Stage.new([], false)
