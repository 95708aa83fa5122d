extends "item.gd"
## A cell of a TileMapLayer, painted or not.

var coords := Vector2i.ZERO
## This is -1 for an empty cell.
var source_id := -1
var atlas_coords := Vector2i.ZERO


func _init(layer: TileMapLayer, at: Vector2i) -> void:
	super(layer, "cell", 0)
	coords = at
	key = var_to_str(at)
	source_id = layer.get_cell_source_id(at)
	atlas_coords = layer.get_cell_atlas_coords(at)


func rect() -> Rect2:
	if _host.tile_set == null:
		return Rect2()
	var size := Vector2(_host.tile_set.tile_size)
	return Rect2(_host.map_to_local(coords) - size / 2.0, size)


func is_hit(point: Vector2) -> bool:
	return _host.local_to_map(point) == coords
