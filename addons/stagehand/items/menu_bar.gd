extends "item.gd"
## A title in a MenuBar.

const Menu := preload("menu.gd")


static func list(bar: MenuBar) -> Array:
	return range(bar.get_menu_count()).map(func(i: int) -> Object: return new(bar, i))


func _init(bar: MenuBar, at: int) -> void:
	super(bar, "menu_item", at)
	text = bar.atr(bar.get_menu_title(at))
	disabled = bar.is_menu_disabled(at)
	expanded = bar.get_menu_popup(at).visible


func is_visible() -> bool:
	return super() and not _host.is_menu_hidden(index) and not _host.is_native_menu()


func children() -> Array:
	return Menu.list(_host.get_menu_popup(index))


## The engine does not say where a title is, so this lays them out as it does.
func rect() -> Rect2:
	var bar := _host as MenuBar
	var found := Rect2()
	for i: int in range(index + 1).filter(func(i: int) -> bool: return not bar.is_menu_hidden(i)):
		var title := bar.get_theme_font(&"font").get_string_size(
				bar.atr(bar.get_menu_title(i)), HORIZONTAL_ALIGNMENT_LEFT, -1, bar.get_theme_font_size(&"font_size"))
		var start := found.end.x + bar.get_theme_constant(&"h_separation") if found.has_area() else 0.0
		found = Rect2(Vector2(start, 0), title + bar.get_theme_stylebox(&"normal").get_minimum_size())
	if bar.is_layout_rtl():
		found.position.x = bar.size.x - found.end.x
	return found
