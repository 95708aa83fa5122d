extends "item.gd"
## An entry of a PopupMenu.

## The engine does not say where an entry is, so the pointer searches in steps of this size.
const STEP := 6.0


static func list(menu: PopupMenu) -> Array:
	var items := []
	for i: int in menu.item_count:
		if not menu.is_item_separator(i):
			items.append(new(menu, i))
	return items


func _init(menu: PopupMenu, at: int) -> void:
	super(menu, "menu_item", at)
	text = _shown(menu.get_item_text(at), menu, at)
	disabled = menu.is_item_disabled(at)
	selected = menu.get_focused_item() == at
	if menu.is_item_checkable(at):
		checked = menu.is_item_checked(at)
	if _submenu():
		expanded = _submenu().visible


func children() -> Array:
	return list(_submenu()) if _submenu() else []


## This is an estimate: every entry is taken to be as high as every other.
func rect() -> Rect2:
	var content := _content()
	var height: float = content.size.y / _host.item_count
	return content.get_global_transform_with_canvas() * Rect2(0, height * index, content.size.x, height)


func points() -> Array[Vector2]:
	var middle := rect().get_center()
	var found: Array[Vector2] = [middle]
	for i: int in range(1, ceili(_host.size.y / STEP)):
		found.append_array([middle + Vector2(0, STEP * i), middle - Vector2(0, STEP * i)])
	return found


func is_hit(_point: Vector2) -> bool:
	return _host.get_focused_item() == index


func reveal() -> bool:
	var scroll := _content().get_parent() as ScrollContainer
	var before := scroll.scroll_vertical
	_host.scroll_to_item(index)
	return scroll.scroll_vertical != before


func proof() -> Array:
	return [] if _submenu() else [_host.index_pressed, index]


func _submenu() -> PopupMenu:
	var named: String = _host.get_item_submenu(index)
	var submenu: Node = _host.get_item_submenu_node(index)
	return submenu if submenu or named.is_empty() else _host.get_node_or_null(named)


## Returns the Control on which the entries are drawn.
func _content() -> Control:
	return _host.find_children("*", "ScrollContainer", true, false)[0].get_child(0, true)
