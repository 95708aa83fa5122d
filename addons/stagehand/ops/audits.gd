extends RefCounted
## Operations that check a whole screen, and list what is wrong with it.

const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const GuiAim := preload("../input/gui_aim.gd")
const Aim := preload("aim.gd")

## Layout is rounded to pixels, so this much is not counted as cut off.
const SLACK := 1.0

static var _key_like := RegEx.create_from_string("^([A-Z][A-Z0-9]*([_.][A-Z0-9]+)+|[a-z][a-z0-9]*(_[a-z0-9]+)+|[a-z]\\w*(\\.[a-z]\\w*){2,})$")


## Lists the controls that the focus cannot be moved to: with arrows, and with "tab" also by Tab.
static func reach(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	var controls := _shown_below(found.target, "Control").filter(_is_usable)
	if controls.is_empty():
		return { "code": "nothing_to_check", "detail": "control" }
	var start := Shown.focused_window(Query.root).gui_get_focus_owner()
	if start == null:
		return _report({ controls[0]: "nothing has the focus, so there is nowhere to start from" })
	var reached := { start: true }
	var pending: Array[Control] = [start]
	while pending:
		for next: Control in _neighbours(pending.pop_back(), args.tab):
			if next and not reached.has(next):
				reached[next] = true
				pending.append(next)
	var faults := {}
	for control: Control in controls:
		if not reached.has(control):
			faults[control] = "takes no focus" if control.focus_mode != Control.FOCUS_ALL else "no move of the focus leads here"
	return _report(faults)


## Lists the texts that are cut off, off screen or untranslated.
static func texts(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	var targets: Array = [found.target] + Query.all([{ "kind": "pin", "index": found.target.get_instance_id(), "key": "" }, Query.ANY_TEXT])
	targets = targets.filter(func(t: Object) -> bool: return t != Query.root and Shown.is_visible(t) and Shown.label(t).strip_edges() != "")
	if targets.is_empty():
		return { "code": "nothing_to_check", "detail": "text" }
	var faults := {}
	for target: Object in targets:
		var typed: bool = (target is LineEdit or target is TextEdit) and Shown.text(target) != ""
		if not typed and _is_key(Shown.label(target).strip_edges()):
			faults[target] = "shows a translation key"
		elif Bounds.node_of(target) is Control:
			var fault := _placement_fault(Bounds.node_of(target))
			if fault or (_overflows(target) if target is Control else _item_overflows(target)):
				faults[target] = fault if fault else "is too long for its box"
	return _report(faults)


static func _report(faults: Dictionary) -> Dictionary:
	return { "code": "ok", "nodes": faults.keys().map(Shown.describe), "names": faults.values() }


static func _shown_below(scope: Object, type: String) -> Array:
	return Query.below(scope, type).filter(Shown.is_visible) if scope is Node else []


static func _is_usable(control: Control) -> bool:
	var is_widget := ["BaseButton", "Slider", "LineEdit", "TextEdit", "ItemList", "Tree", "TabBar"].any(control.is_class)
	if not (is_widget or control.focus_mode == Control.FOCUS_ALL and GuiAim.listens(control)) or control is BaseButton and control.shortcut:
		return false
	return Shown.is_enabled(control) and control.can_process() and Aim.modal_over(control) == null


static func _neighbours(control: Control, with_tab: bool) -> Array:
	var sides: Array = [SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM]
	# A slider keeps the two directions that move it.
	if control is Slider and control.editable:
		sides = [SIDE_TOP, SIDE_BOTTOM] if control is HSlider else [SIDE_LEFT, SIDE_RIGHT]
	var next := sides.map(control.find_valid_focus_neighbor)
	return next + [control.find_next_valid_focus(), control.find_prev_valid_focus()] if with_tab else next


## A key looks like one, or is a message in capitals that another language translates.
static func _is_key(text: String) -> bool:
	var own := TranslationServer.get_translation_object(TranslationServer.get_locale())
	if own and own.get_message(text):
		return false
	for locale: String in TranslationServer.get_loaded_locales():
		var message := TranslationServer.get_translation_object(locale).get_message(text)
		if message and text == text.to_upper() and text != text.to_lower():
			return true
	return _key_like.search(text) != null


## Text that a container can scroll to is not lost.
static func _placement_fault(control: Control) -> String:
	var rect := Bounds.transform_of(control) * _text_rect(control)
	var node: Node = control
	while node.get_parent() is CanvasItem and not node.top_level:
		node = node.get_parent()
		if node is ScrollContainer:
			rect = Bounds.rect_of(node)
		elif node is Control and node.clip_contents and not Bounds.rect_of(node).grow(SLACK).encloses(rect):
			return "is cut off by " + node.name
	var viewport := control.get_viewport()
	if not viewport.get_visible_rect().grow(SLACK).encloses(rect):
		return "is off screen" if not viewport.get_visible_rect().intersects(rect) else "runs off the screen"
	var corners := [rect.grow(-SLACK).position, rect.grow(-SLACK).end]
	if viewport is Window and corners.any(func(corner: Vector2) -> bool: return Bounds.to_window(viewport, corner) == null):
		return "runs off the screen"
	return ""


## A label's box may be far larger than its text.
static func _text_rect(control: Control) -> Rect2:
	var rect := Rect2()
	if control is Label:
		for i: int in Shown.text(control).length():
			var glyph: Rect2 = control.get_character_bounds(i)
			if glyph.has_area():
				rect = rect.merge(glyph) if rect.has_area() else glyph
	return rect if rect.has_area() else Rect2(Vector2.ZERO, control.size)


static func _item_overflows(item: Object) -> bool:
	var host: Node = item.node()
	if not (host is Tree or host is ItemList and host.max_text_lines == 1):
		return false
	var size: int = host.get_theme_font_size(&"font_size")
	return host.get_theme_font(&"font").get_string_size(item.text, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x > item.rect().size.x + SLACK


static func _overflows(control: Control) -> bool:
	if control is RichTextLabel:
		var room := control.size - control.get_theme_stylebox(&"normal").get_minimum_size()
		return control.clip_contents and (
				control.get_content_width() > room.x + SLACK or control.get_content_height() > room.y + SLACK and not control.scroll_active)
	if control is Label and control.get_visible_line_count() < control.get_line_count() - control.lines_skipped:
		return true
	if not (control is Label or control is Button) or control.autowrap_mode != TextServer.AUTOWRAP_OFF:
		return false
	var font := control.get_theme_font(&"font")
	var font_size := control.get_theme_font_size(&"font_size")
	if control is Label and control.label_settings:
		font = control.label_settings.font if control.label_settings.font else font
		font_size = control.label_settings.font_size
	var needed := font.get_multiline_string_size(Shown.text(control), HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
	var may_shrink: bool = control.clip_text or control.text_overrun_behavior != TextServer.OVERRUN_NO_TRIMMING
	return may_shrink and needed + control.get_minimum_size().x > control.size.x + SLACK + 1.0
