extends Node3D
## A yard with one case of each thing that 3D perception tells apart.

var heard: Array[String] = []
var leaving := false:
	set(value):
		leaving = value
		get_tree().create_timer(0.5).timeout.connect(get_tree().quit)
var _cube := BoxMesh.new()
var _cube_shape := BoxShape3D.new()


func _ready() -> void:
	_add(Camera3D.new(), "Camera", Vector3(0, 2, 10))
	_add(DirectionalLight3D.new(), "Sun", Vector3.ZERO).rotation_degrees.x = -90
	$Sun.shadow_enabled = true
	_body(StaticBody3D.new(), "Floor", Vector3(0, -0.5, 0), Vector3(200, 1, 200))
	_body(StaticBody3D.new(), "Wall", Vector3(-4, 1.5, 0), Vector3(4, 4, 1))
	_body(RigidBody3D.new(), "Crate", Vector3(0, 0.5, 0))
	_body(RigidBody3D.new(), "Stacked", Vector3(0, 1.5, 0))
	_body(CharacterBody3D.new(), "Hero", Vector3(2, 0.5, 0))
	_body(CharacterBody3D.new(), "Ghost", Vector3(-5, 0.5, -0.2)).add_collision_exception_with($Wall)
	var notifier := _add(VisibleOnScreenNotifier3D.new(), "Notifier", Vector3.ZERO)
	notifier.screen_exited.connect(func() -> void: heard.append("3D left"))

	_mesh("Behind", Vector3(-5, 0.5, -3))
	_mesh("Rear", Vector3(0, 0.5, 20))
	_mesh("Invisible", Vector3(0, 4, 0)).hide()
	_mesh("Glass", Vector3(4, 1, 2), Vector3(3, 3, 0.1)).material_override = _paint(Color(0, 0, 1, 0.3))
	_mesh("Shown", Vector3(5, 0.5, 0)).material_override = _paint(Color.RED)
	_mesh("Roof", Vector3(30, 3, 0), Vector3(6, 0.2, 6))
	_mesh("Sheltered", Vector3(30, 0.5, 0))
	_add(SpotLight3D.new(), "Torch", Vector3(30, 0.5, 2.5)).hide()

	_add(CSGBox3D.new(), "Ledge", Vector3(-30, 5, 0)).use_collision = true
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, _cube)
	library.set_item_shapes(0, [_cube_shape, Transform3D.IDENTITY])
	_add(GridMap.new(), "Grid", Vector3(-41, 4, -1)).mesh_library = library
	$Grid.set_cell_item(Vector3i.ZERO, 0)


func add_flat_notifier() -> void:
	var notifier := VisibleOnScreenNotifier2D.new()
	notifier.position = Vector2(50, 50)
	notifier.screen_exited.connect(func() -> void: heard.append("2D left"))
	add_child(notifier)


## Adds a floor of another kind at the height 10, which the ghost passes through.
func add_deck(kind: String) -> void:
	var deck := _body(StaticBody3D.new(), "Deck", Vector3(60, 10, 0))
	var plane := PlaneMesh.new()
	plane.size = Vector2(4, 4)
	deck.get_child(0).shape = plane.create_trimesh_shape() if kind == "mesh" else ClassDB.instantiate(kind)
	$Ghost.add_collision_exception_with(deck)


## Adds cubes in rows, [param step] apart.
func crowd(count: int, step: float) -> void:
	for i: int in count:
		_body(CharacterBody3D.new(), "Extra%d" % i, Vector3((i % 50 - 25) * step, 0.5, -10 - floori(i / 50.0) * step))


func _add(node: Node3D, called: String, at: Vector3) -> Node3D:
	node.name = called
	node.position = at
	add_child(node)
	return node


func _mesh(called: String, at: Vector3, size := Vector3.ONE) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = _cube
	node.scale = size
	return _add(node, called, at)


func _body(body: PhysicsBody3D, called: String, at: Vector3, size := Vector3.ONE) -> PhysicsBody3D:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	body.add_child(shape)
	var look := MeshInstance3D.new()
	look.name = "Look"
	look.mesh = _cube
	look.scale = size
	body.add_child(look)
	return _add(body, called, at)


func _paint(color: Color) -> Material:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA if color.a < 1.0 else BaseMaterial3D.TRANSPARENCY_DISABLED
	return material
