extends RefCounted
## Removes the part of a tile set or of a source that a stored property stands for.

static var _layer := RegEx.create_from_string(
		r"^(?:(\w+_layer)_(\d+)/(?:collision_layer|light_mask|layers|name)|(terrain_set)_(\d+)/mode|(pattern)_(\d+))$")
static var _terrain := RegEx.create_from_string(r"^terrain_set_(\d+)/terrain_(\d+)/name$")
static var _tile := RegEx.create_from_string(r"^(\d+):(\d+)/(\d+)$")


static func drop(object: Object, name: String) -> void:
	var tile := _tile.search(name)
	var layer := _layer.search(name)
	var terrain := _terrain.search(name)
	if object is TileSetAtlasSource and tile:
		var at := Vector2i(int(tile.strings[1]), int(tile.strings[2]))
		if tile.strings[3] == "0":
			object.remove_tile(at)
		else:
			object.remove_alternative_tile(at, int(tile.strings[3]))
	elif object is TileSetScenesCollectionSource and name.ends_with("/scene"):
		object.remove_scene_tile(int(name.get_slice("/", 1)))
	elif object is TileSet and name.begins_with("sources/"):
		object.remove_source(int(name.get_slice("/", 1)))
	elif object is TileSet and terrain:
		object.remove_terrain(int(terrain.strings[1]), int(terrain.strings[2]))
	elif object is TileSet and layer:
		var parts := Array(layer.strings).slice(1).filter(func(part: String) -> bool: return part != "")
		object.call("remove_" + parts[0], int(parts[1]))
