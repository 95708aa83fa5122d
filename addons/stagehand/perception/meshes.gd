extends RefCounted
## Knows the triangles that a 3D node draws, and which of them stop a ray.

const Query := preload("../tree/query.gd")
const Stage := preload("stage.gd")

## For each mesh's id, what has been worked out from it. It holds no reference to the mesh.
static var _known := {}
static var _sees_through := RegEx.create_from_string("\\b(ALPHA|discard|blend_(add|sub|mul)|hint_screen_texture)\\b")
static var _box_faces := BoxMesh.new().get_faces()


static func _static_init() -> void:
	Query.root.tree_exited.connect(func() -> void: _known.keys().map(_forget))


## Lists the nodes that can draw triangles, hidden ones too.
static func all() -> Array:
	return Query.below(Query.root, "GeometryInstance3D").filter(_has_triangles) + Query.below(Query.root, "GridMap")


static func layers_of(node: Node3D) -> int:
	return node.layers if node is VisualInstance3D else 1


static func is_drawn(node: Node3D) -> bool:
	if node is GeometryInstance3D and node.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY:
		return false
	return node.is_visible_in_tree()


## Returns what a node draws, each as [mesh, transform]. A sprite or a label is a box, with no mesh.
static func pieces_of(node: Node3D) -> Array:
	var pieces := []
	var place := node.global_transform
	if node is SpriteBase3D or node is Label3D:
		var box: AABB = node.get_aabb()
		return [[null, place * Transform3D(Basis.from_scale(box.size.max(Vector3.ONE * 0.001)), box.get_center())]] if box.has_surface() else []
	if node is MeshInstance3D:
		pieces = [[node.mesh, place]]
	elif node is MultiMeshInstance3D:
		var many: MultiMesh = node.multimesh
		for i: int in many.instance_count if many.visible_instance_count < 0 else many.visible_instance_count:
			pieces.append([many.mesh, place * many.get_instance_transform(i)])
	else:
		var listed: Array = node.get_meshes()
		for i: int in range(0, listed.size(), 2):
			pieces.append([listed[i + 1], place * listed[i]])
	return pieces.filter(func(piece: Array) -> bool:
		return piece[0] != null and piece[1].is_finite() and absf(piece[1].basis.determinant()) > 1e-18 and not faces_of(piece[0]).is_empty())


static func box_of(piece: Array) -> AABB:
	return piece[1] * (piece[0].get_aabb() if piece[0] else AABB(-Vector3.ONE / 2.0, Vector3.ONE))


static func faces_of(mesh: Mesh) -> PackedVector3Array:
	return _facts(mesh).faces if mesh else _box_faces


## Whether light makes any difference to a piece.
static func is_shaded(node: Node3D, mesh: Mesh) -> bool:
	if mesh == null:
		return node.shaded
	return _materials(node, mesh).any(func(material: Material) -> bool:
		if material is BaseMaterial3D:
			return material.shading_mode != BaseMaterial3D.SHADING_MODE_UNSHADED
		return not "unshaded" in _code(material))


static func is_two_sided(node: Node3D, mesh: Mesh) -> bool:
	return mesh == null or _materials(node, mesh).any(func(material: Material) -> bool:
		if material is BaseMaterial3D:
			return material.cull_mode != BaseMaterial3D.CULL_BACK
		return "cull_disabled" in _code(material) or "cull_front" in _code(material))


## Returns a stage with the opaque surfaces of some nodes, as far as [param matters] takes their boxes.
static func stage_of(nodes: Array, matters: Callable, for_shadows: bool) -> Stage:
	for id: int in _known.keys():
		if not is_instance_id_valid(id):
			_forget(id)
	var solid := []
	for node: Node3D in nodes:
		var is_geometry := node is GeometryInstance3D
		if is_geometry and node.transparency > 0.0 and not for_shadows:
			continue
		var both: bool = for_shadows and is_geometry and node.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED
		var shapes := {}
		for piece: Array in pieces_of(node):
			var mesh: Mesh = piece[0]
			if mesh and matters.call(box_of(piece)):
				if not shapes.has(mesh):
					shapes[mesh] = shape_of(mesh, _materials(node, mesh).map(_is_opaque), both or is_two_sided(node, mesh))
				if shapes[mesh].is_valid():
					solid.append([node, shapes[mesh], piece[1]])
	return Stage.new(solid, false)


## Returns a shape for the surfaces that [param wanted] marks, which is not valid if they have no area.
static func shape_of(mesh: Mesh, wanted: Array, two_sided: bool) -> RID:
	var shapes: Dictionary = _facts(mesh).shapes
	var key := [wanted, two_sided]
	if not shapes.has(key):
		var faces := _some_faces(mesh, wanted) if false in wanted else faces_of(mesh)
		shapes[key] = RID()
		if _has_area(faces):
			shapes[key] = PhysicsServer3D.concave_polygon_shape_create()
			PhysicsServer3D.shape_set_data(shapes[key], { "faces": faces, "backface_collision": two_sided })
	return shapes[key]


static func _has_triangles(node: Node) -> bool:
	if node is MultiMeshInstance3D:
		# A headless engine does not keep the instances' places.
		return node.multimesh != null and node.multimesh.transform_format == MultiMesh.TRANSFORM_3D and DisplayServer.get_name() != "headless"
	return node is MeshInstance3D or node is SpriteBase3D or node is Label3D or node.is_class("CSGShape3D") and node.is_root_shape()


static func _facts(mesh: Mesh) -> Dictionary:
	var id := mesh.get_instance_id()
	if not _known.has(id):
		var faces := mesh.get_faces() if mesh is ArrayMesh or mesh is PrimitiveMesh else PackedVector3Array()
		_known[id] = { "faces": faces, "shapes": {} }
		mesh.changed.connect(func() -> void: _forget(id), CONNECT_ONE_SHOT)
	return _known[id]


static func _forget(id: int) -> void:
	for shape: RID in _known[id].shapes.values() if _known.has(id) else []:
		if shape.is_valid():
			PhysicsServer3D.free_rid(shape)
	_known.erase(id)


static func _some_faces(mesh: Mesh, wanted: Array) -> PackedVector3Array:
	var faces := PackedVector3Array()
	for i: int in wanted.size():
		if wanted[i] and mesh.surface_get_primitive_type(i) == Mesh.PRIMITIVE_TRIANGLES:
			var surface := SurfaceTool.new()
			surface.create_from(mesh, i)
			surface.deindex()
			faces.append_array(surface.commit_to_arrays()[Mesh.ARRAY_VERTEX])
	return faces


## Jolt raises an error for a shape that has only slivers.
static func _has_area(faces: PackedVector3Array) -> bool:
	for i: int in range(0, faces.size() - 2, 3):
		if (faces[i + 1] - faces[i]).cross(faces[i + 2] - faces[i]).length_squared() > 1e-11:
			return true
	return false


static func _materials(node: Node3D, mesh: Mesh) -> Array:
	var materials := []
	for i: int in mesh.get_surface_count():
		if node is MeshInstance3D:
			materials.append(node.get_active_material(i))
		else:
			materials.append(node.material_override if node is GeometryInstance3D and node.material_override else mesh.surface_get_material(i))
	return materials


static func _is_opaque(material: Material) -> bool:
	if material is BaseMaterial3D:
		return material.transparency == BaseMaterial3D.TRANSPARENCY_DISABLED and material.blend_mode == BaseMaterial3D.BLEND_MODE_MIX \
				and not material.refraction_enabled and material.cull_mode != BaseMaterial3D.CULL_FRONT
	return _sees_through.search(_code(material)) == null and not "cull_front" in _code(material)


static func _code(material: Material) -> String:
	return material.shader.code if material is ShaderMaterial and material.shader else ""
