extends RefCounted
## Lists the items of widgets, and finds one again by its key.

const Loader := preload("../core/loader.gd")
const Query := preload("../tree/query.gd")


## Returns the items that a widget shows at its top level.
static func top(host: Node) -> Array:
	var kind := Query.item_kind(host)
	return Loader.module("items/" + kind).list(host) if kind else []


## Returns every item below a widget or an item. The entries of a submenu belong to that submenu.
static func below(scope: Object) -> Array:
	var found := []
	for item: Object in top(scope) if scope is Node else scope.children():
		found.append(item)
		if item.role == "tree_item" or not scope is Node:
			found.append_array(below(item))
	return found


## Returns the nodes, each followed by its items, after the items of the scope itself.
static func mingle(scope: Node, nodes: Array) -> Array:
	var all := below(scope)
	for node: Node in nodes:
		all.append(node)
		if Query.item_kind(node):
			all.append_array(below(node))
	return all


static func with_key(host: Node, key: String) -> Array:
	if host.is_class("TileMapLayer"):
		return cells([host], str_to_var(key))
	var script := Loader.module("items/" + Query.item_kind(host))
	if host is Tree or host is RichTextLabel:
		return script.with_key(host, key)
	return script.list(host).filter(func(item: Object) -> bool: return item.key == key)


static func cells(layers: Array, at: Vector2i) -> Array:
	var fitting := layers.filter(func(layer: Object) -> bool: return layer is TileMapLayer)
	return fitting.map(func(layer: TileMapLayer) -> Object: return Loader.module("items/cell").new(layer, at))
