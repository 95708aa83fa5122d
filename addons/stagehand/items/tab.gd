extends "item.gd"
## A tab of a TabBar, which may be the one inside a TabContainer.


static func list(bar: TabBar) -> Array:
	return range(bar.tab_count).map(func(i: int) -> Object: return new(bar, i))


func _init(bar: TabBar, at: int) -> void:
	super(bar, "tab", at)
	text = bar.atr(bar.get_tab_title(at))
	disabled = bar.is_tab_disabled(at)
	selected = bar.current_tab == at


func is_visible() -> bool:
	return super() and not _host.is_tab_hidden(index)


## The middle of a short tab may be its close button, so the start comes first.
func points() -> Array[Vector2]:
	var place := rect()
	var start := 0.75 if _host.is_layout_rtl() else 0.25
	return [place.position + place.size * Vector2(start, 0.5), place.get_center()]


func rect() -> Rect2:
	return _host.get_tab_rect(index)


func is_hit(point: Vector2) -> bool:
	return _host.get_tab_idx_at_point(point) == index


func reveal() -> bool:
	var before: int = _host.get_tab_offset()
	_host.ensure_tab_visible(index)
	return _host.get_tab_offset() != before


func proof() -> Array:
	return [_host.tab_clicked, index]
