extends RefCounted
## A physics space of our own, which holds a still copy of some shapes.
##
## The game's space is never asked: it lags behind nodes that were just moved, runs a tick ahead
## of rigid bodies, and knows nothing of meshes.

## Few enough shapes for a body to be cheap to build and to free.
const PER_BODY := 32
const EVERY := 1
## The layer of the one body that [method contacts] asks about.
const SINGLED_OUT := 2
const FEW_HITS := 64
## Godot Physics looks at no more shapes than this for one query.
const MAX_HITS := 2048
const MAX_CONTACTS := 64

var state: PhysicsDirectSpaceState3D
var _space := PhysicsServer3D.space_create()
## For each body, the node that each of its shapes stands for.
var _owners := {}
var _ray := PhysicsRayQueryParameters3D.new()


## Each piece is [node, shape RID, transform]. With [param apart], no body has pieces of two nodes.
func _init(pieces: Array, apart: bool) -> void:
	var owners := []
	var body := RID()
	for piece: Array in pieces:
		if owners.is_empty() or owners.size() == PER_BODY or apart and owners[0] != piece[0]:
			body = PhysicsServer3D.body_create()
			owners = []
			_owners[body] = owners
			PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
		PhysicsServer3D.body_add_shape(body, piece[1], piece[2])
		owners.append(piece[0])
	for rid: RID in _owners:
		PhysicsServer3D.body_set_space(rid, _space)
	state = PhysicsServer3D.space_get_direct_state(_space)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for body: RID in _owners:
			PhysicsServer3D.free_rid(body)
		PhysicsServer3D.free_rid(_space)


## Returns the first hit on a line, with its "node", or nothing.
func ray(from: Vector3, to: Vector3) -> Dictionary:
	_ray.from = from
	_ray.to = to
	var hit := state.intersect_ray(_ray) if from != to else {}
	if hit:
		hit.node = _owners[hit.rid][hit.shape]
	return hit


## Returns the bodies that a shape touches, each with its node.
func touching(query: PhysicsShapeQueryParameters3D) -> Dictionary:
	var bodies := {}
	query.collision_mask = EVERY
	var hits := state.intersect_shape(query, FEW_HITS)
	for hit: Dictionary in hits if hits.size() < FEW_HITS else state.intersect_shape(query, MAX_HITS):
		bodies[hit.rid] = _owners[hit.rid][0]
	return bodies


## Returns the moves that would take a shape out of one body, at each point of contact.
func contacts(query: PhysicsShapeQueryParameters3D, body: RID) -> Array[Vector3]:
	query.collision_mask = SINGLED_OUT
	PhysicsServer3D.body_set_collision_layer(body, EVERY | SINGLED_OUT)
	var points := state.collide_shape(query, MAX_CONTACTS)
	PhysicsServer3D.body_set_collision_layer(body, EVERY)
	query.collision_mask = EVERY
	var moves: Array[Vector3] = []
	for i: int in range(0, points.size(), 2):
		moves.append(points[i + 1] - points[i])
	return moves


## Returns the bodies of each node.
func bodies_by_node() -> Dictionary:
	var bodies := {}
	for body: RID in _owners:
		bodies.get_or_add(_owners[body][0], []).append(body)
	return bodies
