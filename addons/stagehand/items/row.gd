extends "item.gd"
## A cell of a Tree. The first cell of a row stands for the row, and holds the rows below it.

## The column of the arrow that folds a row.
const ARROW := -1

var column := 0
var _row: TreeItem


static func list(tree: Tree) -> Array:
	if tree.get_root() == null:
		return []
	return _cells(tree, tree.get_root().get_children() if tree.hide_root else [tree.get_root()])


static func with_key(tree: Tree, wanted: String) -> Array:
	var row := instance_from_id(wanted.get_slice(":", 0).to_int()) as TreeItem
	return [new(tree, row, wanted.get_slice(":", 1).to_int())] if row else []


static func _cells(tree: Tree, rows: Array) -> Array:
	var cells := []
	for row: TreeItem in rows:
		for i: int in tree.columns:
			if i == 0 or row.get_text(i) or row.get_cell_mode(i) == TreeItem.CELL_MODE_CHECK:
				cells.append(new(tree, row, i))
	return cells


func _init(tree: Tree, row: TreeItem, at: int) -> void:
	super(tree, "tree_item", 0)
	_row = row
	column = at
	key = "%d:%d" % [row.get_instance_id(), at]
	if at == ARROW:
		disabled = row.disable_folding or tree.hide_folding
		return
	text = _shown(row.get_text(at), row, at)
	selected = row.is_selected(at)
	disabled = not row.is_selectable(at)
	if row.get_cell_mode(at) == TreeItem.CELL_MODE_CHECK:
		checked = row.is_checked(at)
	if at == 0 and row.get_first_child():
		expanded = not row.collapsed


func is_visible() -> bool:
	var above := _row.get_parent()
	while above and above.visible and not (above.collapsed and (above.get_parent() or not _host.hide_root)):
		above = above.get_parent()
	return above == null and _row.visible and super()


func children() -> Array:
	return _cells(_host, _row.get_children()) if column == 0 else []


func opener() -> Object:
	return new(_host, _row, ARROW)


func rect() -> Rect2:
	var place: Rect2 = _host.get_item_area_rect(_row, maxi(column, 0))
	# Before Godot 4.4, that rectangle leaves the scrolling out.
	if Engine.get_version_info().hex < 0x040400:
		place.position -= _host.get_scroll()
	if column > 0:
		return place
	var margin: float = _host.get_theme_constant(&"item_margin")
	var indent := margin if _host.hide_folding else 2.0 * margin
	var above := _row.get_parent()
	while above:
		indent += margin
		above = above.get_parent()
	indent -= margin if not _host.hide_root else 2.0 * margin
	var start := SIDE_RIGHT if _host.is_layout_rtl() else SIDE_LEFT
	if column == ARROW:
		var end := SIDE_LEFT if start == SIDE_RIGHT else SIDE_RIGHT
		return place.grow_side(end, indent - place.size.x).grow_side(start, margin - indent)
	return place.grow_side(start, -indent)


func is_hit(point: Vector2) -> bool:
	return _host.get_item_at_position(point) == _row and _host.get_button_id_at_position(point) == -1


func reveal() -> bool:
	var before: Vector2 = _host.get_scroll()
	_host.scroll_to_item(_row)
	return _host.get_scroll() != before
