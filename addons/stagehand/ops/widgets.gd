extends RefCounted
## Operations that work out which input sets a widget to a value. Go sends that input.

const Loader := preload("../core/loader.gd")
const Routes := preload("../items/routes.gd")
const Pointer := preload("../input/pointer.gd")
const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")

const MAX_CHOICES := 2000


## Reports the next thing to click on the way to an item, and whether it is that item.
static func next_click(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	var widget: Object = found.target
	var host := Routes.host_of(widget)
	if host == null:
		return { "code": "no_items" }
	if not Shown.is_visible(widget) or not Shown.is_enabled(widget):
		return { "code": "disabled" if Shown.is_visible(widget) else "hidden" }
	var routes := Routes.below(host, [])
	var fitting := Routes.fitting(routes, args.name)
	if fitting.is_empty() and host is RichTextLabel:
		var links: Array = Loader.module("items/link").with_words(host, args.name)
		fitting = links.filter(func(link: Object) -> bool: return link.reveal() or link.rect().has_area()).map(
				func(link: Object) -> Array: return [link])
	if fitting.size() > 1:
		return { "code": "several_items", "detail": args.name, "names": fitting.map(Routes.path_of) }
	var route: Array = fitting[0] if fitting else Routes.partial(routes, args.name)
	for item: Object in route:
		if item.disabled and (item == route[-1] or item.role != "tree_item"):
			return { "code": "item_disabled", "detail": item.text }
	# A menu or a row may get its entries only as it opens.
	if host is PopupMenu and not host.visible:
		return _step(widget, false)
	for item: Object in route.slice(0, -1) if fitting else route:
		if item.expanded == false:
			return _step(item.opener(), false)
	if fitting.is_empty():
		return { "code": "no_item", "detail": args.name, "names": routes.slice(0, MAX_CHOICES).map(Routes.path_of) }
	var toggles: bool = host is ItemList and host.select_mode > ItemList.SELECT_MULTI and route[-1].selected
	return _step(route[-1], true).merged({ "detail": "selected" if toggles else "" })


## Checks that a widget with one current choice has kept the one at "index".
static func kept_choice(args: Dictionary) -> Dictionary:
	for widget: Object in Query.all(args.query):
		if widget is OptionButton and widget.selected != args.index and args.index < widget.item_count:
			return { "code": "not_selected", "detail": Shown.text(widget) }
		if (widget is TabBar or widget is TabContainer) and widget.current_tab != args.index and args.index < widget.get_tab_count():
			return { "code": "not_selected", "detail": widget.atr(widget.get_tab_title(maxi(widget.current_tab, 0))) }
	return { "code": "ok" }


## Reports whether a menu of the widget is open.
static func has_open_menu(args: Dictionary) -> Dictionary:
	var menus: Array = Query.all(args.query).map(func(n: Object) -> Array: return Query.below(n, "PopupMenu") if n is Node else [])
	return { "code": "ok", "value": menus.any(func(list: Array) -> bool: return list.any(Shown.is_visible)) }


## Reports the text field that a target is or holds, and its kind.
static func field(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	var target: Object = found.target
	var inner: Object = target.get_line_edit() if target is SpinBox or target is FileDialog else target
	if not (inner is LineEdit or inner is TextEdit):
		return { "code": "no_field" }
	if not Shown.is_enabled(target):
		return { "code": "read_only", "value": inner.text }
	var kind := "number" if target is SpinBox else "line" if inner is LineEdit else "code" if inner is CodeEdit else "text"
	return { "code": "ok", "node": Shown.describe(inner), "nodes": [Shown.describe(target)], "detail": kind, "value": inner.text }


## Switches a CodeEdit's typing aids off, or with "restore" back to what they were.
static func plain_typing(args: Dictionary) -> Dictionary:
	var before := {}
	for editor: CodeEdit in Query.all(args.query):
		for aid: String in ["auto_brace_completion_enabled", "code_completion_enabled", "indent_use_spaces"]:
			before[aid] = editor.get(aid)
			editor.set(aid, args.restore[aid] if args.has("restore") else false)
	return { "code": "ok", "value": before }


## Reports the local point at which to press a slider for a value. With "pressed", drags the rest.
static func slider_point(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	if found.target is SpinBox:
		return { "code": "ok", "detail": "number" }
	var slider := found.target as Slider
	if slider == null:
		return { "code": "no_slider" }
	# A spare slider does the engine's own rounding and scaling.
	var model := HSlider.new()
	for property: StringName in [&"min_value", &"max_value", &"step", &"exp_edit", &"rounded"]:
		model.set(property, slider.get(property))
	model.value = args.value
	var nearest := model.value
	var ratio := model.ratio
	model.free()
	if not is_equal_approx(nearest, args.value):
		return { "code": "not_on_slider", "value": nearest, "detail": "%s to %s in steps of %s" % [slider.min_value, slider.max_value, slider.step] }
	var axis := int(slider is VSlider)
	var grabber := 0.0 if slider.get_theme_constant(&"center_grabber") else slider.get_theme_icon(&"grabber").get_size()[axis]
	var travel := (slider.size[axis] - grabber) * (-1.0 if slider is VSlider or slider.is_layout_rtl() else 1.0)
	var point := slider.size / 2.0
	point[axis] = clampf(roundf(point[axis] + (ratio - 0.5) * travel), 0.0, ceilf(slider.size[axis]) - 1.0)
	var leeway := slider.step / 4.0 if slider.step > 0.0 else (slider.max_value - slider.min_value) / 1e4
	# A press counts in whole pixels. Once it is down, a drag counts in fractions.
	if args.pressed and absf(slider.value - args.value) > leeway:
		point[axis] += (ratio - slider.ratio) * travel
		var pixel: Variant = Bounds.to_window(slider.get_viewport(), Bounds.transform_of(slider) * point)
		if pixel != null:
			Pointer.move(pixel, true)
	point[axis] += 0.25
	return { "code": "ok", "point": point, "value": leeway }


## Reports a file dialog's list of files and its confirming button.
static func file_dialog(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok" or not found.target is FileDialog:
		return { "code": found.code }
	var dialog: FileDialog = found.target
	if not dialog.visible:
		return { "code": "hidden" }
	# Lists of favourite and recent folders come before the files.
	var lists := Query.below(dialog.get_vbox()).filter(func(n: Node) -> bool: return n is ItemList or n is Tree)
	return { "code": "ok", "nodes": [Shown.describe(lists[-1]), Shown.describe(dialog.get_ok_button())] }


static func _step(target: Object, is_last: bool) -> Dictionary:
	return { "code": "ok", "node": Shown.describe(target), "value": is_last }
