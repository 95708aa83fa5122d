extends RefCounted
## Follows a SubViewport's picture to the mesh, sprite or TextureRect that shows it.

const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Picking := preload("picking.gd")
const Shapes := preload("shapes.gd")

## Why [method to_window] last found no pixel.
static var refusal := {}


static func to_window(viewport: SubViewport, point: Vector2) -> Variant:
	refusal = { "code": "not_shown", "node": Shown.describe(viewport) }
	for surface: Node in _surfaces(viewport):
		var outer: Variant = _to_outer(surface, point / viewport.get_visible_rect().size, true)
		if outer != null:
			refusal = { "code": "off_screen" }
			return Bounds.to_window(surface.get_viewport(), outer)
	return null


static func seen_rect(viewport: SubViewport, rect: Rect2) -> Rect2:
	for surface: Node in _surfaces(viewport):
		var corners := [rect.position, rect.end, Vector2(rect.position.x, rect.end.y), Vector2(rect.end.x, rect.position.y)].map(
				func(corner: Vector2) -> Variant: return _to_outer(surface, corner / viewport.get_visible_rect().size, false))
		if not null in corners:
			var outer: Rect2 = corners.reduce(func(all: Rect2, corner: Vector2) -> Rect2: return all.expand(corner), Rect2(corners[0], Vector2.ZERO))
			return outer.intersection(surface.get_viewport().get_visible_rect())
	return Rect2()


## Maps a point of the picture, from 0 to 1 each way, into the viewport that holds the surface.
static func _to_outer(surface: Node, uv: Vector2, must_be_clear: bool) -> Variant:
	if surface is CanvasItem:
		var box: Rect2 = Shapes.local_box(surface)
		return surface.get_global_transform_with_canvas() * (box.position + box.size * uv)
	var local: Variant = _on_sprite(surface, uv) if surface is Sprite3D else _on_mesh(surface.mesh, uv)
	var camera := surface.get_viewport().get_camera_3d()
	if local == null or camera == null:
		return null
	var world: Vector3 = surface.global_transform * local
	if camera.is_position_behind(world):
		refusal = { "code": "behind_camera" }
		return null
	var body := Picking.body_before(camera, world, surface) if must_be_clear else null
	if body and not Picking.listens(body):
		refusal = { "code": "hidden_behind", "node": Shown.describe(body) }
		return null
	return camera.unproject_position(world)


static func _on_sprite(sprite: Sprite3D, uv: Vector2) -> Vector3:
	var rect := sprite.get_item_rect()
	var flat := (rect.position + rect.size * Vector2(uv.x, 1.0 - uv.y)) * sprite.pixel_size
	return [Vector3(0, flat.y, -flat.x), Vector3(flat.x, 0, -flat.y), Vector3(flat.x, flat.y, 0)][sprite.axis]


static func _on_mesh(mesh: Mesh, uv: Vector2) -> Variant:
	for s: int in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(s)
		var uvs: Variant = arrays[Mesh.ARRAY_TEX_UV]
		var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var order: Variant = arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else range(vertices.size())
		for i: int in range(0, order.size() - 2, 3) if uvs else []:
			var frame := Transform2D(uvs[order[i + 1]] - uvs[order[i]], uvs[order[i + 2]] - uvs[order[i]], uvs[order[i]])
			var share := frame.affine_inverse() * uv if frame.determinant() != 0.0 else Vector2.INF
			if share.x > -1e-4 and share.y > -1e-4 and share.x + share.y < 1.0001:
				var origin := vertices[order[i]]
				return origin + (vertices[order[i + 1]] - origin) * share.x + (vertices[order[i + 2]] - origin) * share.y
	return null


static func _surfaces(viewport: SubViewport) -> Array:
	var found := []
	for type: String in ["MeshInstance3D", "Sprite3D", "Sprite2D", "TextureRect"]:
		for node: Node in Query.below(Query.root, type):
			if _textures_of(node).any(_shows.bind(viewport)) and Shown.is_visible(node):
				found.append(node)
	return found


static func _shows(texture: Variant, viewport: SubViewport) -> bool:
	if not texture is ViewportTexture:
		return false
	var scene: Node = texture.get_local_scene()
	return texture == viewport.get_texture() or scene != null and scene.get_node_or_null(texture.viewport_path) == viewport


static func _textures_of(node: Node) -> Array:
	if not node is MeshInstance3D:
		return [node.texture]
	var textures := []
	for i: int in node.mesh.get_surface_count() if node.mesh else 0:
		var material: Material = node.get_active_material(i)
		if material is BaseMaterial3D:
			textures.append_array([material.albedo_texture, material.emission_texture])
		elif material is ShaderMaterial and material.shader:
			textures.append_array(material.shader.get_shader_uniform_list().map(
					func(uniform: Dictionary) -> Variant: return material.get_shader_parameter(uniform.name)))
	return textures
