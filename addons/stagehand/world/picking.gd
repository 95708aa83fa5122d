extends RefCounted
## Asks the physics servers what a click at a point would reach.

const Shapes := preload("shapes.gd")

## Like the engine, picking looks at no more colliders than this at one point.
const MAX_HITS := 64


## Returns the collider that acts on clicks for a node: itself, one around it or one inside it.
static func picker_for(node: Node) -> Node:
	var around := node
	while around and not Shapes.is_collider(around):
		around = around.get_parent()
	var candidates: Array = ([around] if around else []) + node.find_children("*", "", true, false)
	for candidate: Node in candidates:
		if Shapes.is_collider(candidate) and listens(candidate):
			return candidate
	return null


static func listens(collider: Node) -> bool:
	return collider.has_method(&"_input_event") or [&"input_event", &"mouse_entered"].any(
			func(name: StringName) -> bool: return not collider.get_signal_connection_list(name).is_empty())


static func is_pickable(collider: Node) -> bool:
	return collider.collision_layer != 0 and (collider.input_pickable if collider is CollisionObject2D else collider.input_ray_pickable)


static func has_point(collider: CollisionObject2D, world: Vector2) -> bool:
	var query := PhysicsPointQueryParameters2D.new()
	query.position = world
	query.collide_with_areas = true
	var layer := collider.get_canvas_layer_node()
	query.canvas_instance_id = layer.get_instance_id() if layer else 0
	var hits := collider.get_world_2d().direct_space_state.intersect_point(query, MAX_HITS)
	return hits.any(func(hit: Dictionary) -> bool: return hit.collider == collider)


## Returns the first thing that a ray meets on its way from a point of the screen, or null.
## [param accepts] says what can stop it.
static func first_hit(camera: Camera3D, point: Vector2, reach: float, accepts: Callable) -> Node:
	var from := camera.project_ray_origin(point)
	var query := PhysicsRayQueryParameters3D.create(from, from + camera.project_ray_normal(point) * reach)
	query.collide_with_areas = true
	for i: int in MAX_HITS:
		var hit := camera.get_world_3d().direct_space_state.intersect_ray(query)
		if hit.is_empty():
			break
		if hit.collider is Node3D and accepts.call(hit.collider):
			return hit.collider
		query.exclude = query.exclude + [hit.rid]
	return null


## Whether the engine's own picking stops at this collider.
static func stops_picking(collider: Node3D) -> bool:
	return collider.is_visible_in_tree() and (not collider is CollisionObject3D or collider.input_ray_pickable)


## Returns the body that stands between a camera and a point of [param node], or null.
static func body_before(camera: Camera3D, world: Vector3, node: Node) -> Node:
	var point := camera.unproject_position(world)
	var reach := camera.project_ray_origin(point).distance_to(world) * 0.999
	var hit := first_hit(camera, point, reach, func(collider: Node3D) -> bool: return stops_picking(collider) and not collider is Area3D)
	return null if hit == null or hit == node or hit.is_ancestor_of(node) or node.is_ancestor_of(hit) else hit
