extends "item.gd"
## An entry of an ItemList.


static func list(host: ItemList) -> Array:
	return range(host.item_count).map(func(i: int) -> Object: return new(host, i))


func _init(host: ItemList, at: int) -> void:
	super(host, "list_item", at)
	text = _shown(host.get_item_text(at), host, at)
	disabled = host.is_item_disabled(at) or not host.is_item_selectable(at)
	selected = host.is_selected(at)


func rect() -> Rect2:
	var found: Rect2 = _host.get_item_rect(index)
	found.position.y -= _host.get_v_scroll_bar().value
	if _host.has_method(&"get_h_scroll_bar"):
		found.position.x -= _host.get_h_scroll_bar().value
	if _host.is_layout_rtl():
		found.position.x = _host.size.x - found.end.x
	return found


func is_hit(point: Vector2) -> bool:
	return _host.get_item_at_position(point, true) == index


func reveal() -> bool:
	var place := rect()
	if _host.has_method(&"get_h_scroll_bar") and place.size.x < _host.size.x:
		if _scroll(_host.get_h_scroll_bar(), place.position.x, place.end.x, _host.size.x):
			return true
	return _scroll(_host.get_v_scroll_bar(), place.position.y, place.end.y, _host.size.y)
