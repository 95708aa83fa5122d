extends RefCounted
## Says how a node appears to the player: its text, its role and its state.
##
## A target is a node, or an item of a widget (see item.gd), which answers for itself.

## The first class that fits gives the role, so a subclass comes before its parent.
const ROLES := {
	"CheckBox": "check_box", "CheckButton": "check_button", "LinkButton": "link",
	"ColorPicker": "color_picker", "ColorPickerButton": "color_picker", "MenuButton": "menu",
	"PopupMenu": "menu", "BaseButton": "button", "TextEdit": "multiline_text_field",
	"LineEdit": "text_field", "Label": "static_text", "RichTextLabel": "static_text",
	"SpinBox": "spin_button", "ProgressBar": "progress_indicator",
	"TextureProgressBar": "progress_indicator", "ScrollBar": "scroll_bar", "Slider": "slider",
	"Tree": "tree", "ItemList": "list", "TabBar": "tab_bar", "TabContainer": "tab_panel",
	"MenuBar": "menu_bar", "TextureRect": "image", "VideoStreamPlayer": "video",
	"ScrollContainer": "scroll_view", "SplitContainer": "splitter", "AcceptDialog": "dialog",
	"Window": "window", "Panel": "panel", "PanelContainer": "panel", "Control": "container",
}
## The renderer skips what is fainter than this.
const FAINTEST := 0.007

static var _roles := {}


## Returns the text that the player reads on a target, or null if it is not the kind to have any.
static func text(target: Object) -> Variant:
	var shown: Variant = _text(target)
	# A scene that was checked out with CRLF has it in its strings too, where nobody sees it.
	return shown.replace("\r", "") if shown else shown


static func _text(target: Object) -> Variant:
	if target is Label:
		var whole: String = target.atr(target.text)
		return _revealed(whole.to_upper() if target.uppercase else whole, target.visible_characters)
	if target is Button or target is LinkButton:
		return target.atr(target.text)
	if target is RichTextLabel:
		return _revealed(target.get_parsed_text(), target.visible_characters)
	if target is Label3D:
		return target.atr(target.text).to_upper() if target.uppercase else target.atr(target.text)
	if target is SpinBox:
		return target.get_line_edit().text
	if target is Window or target.is_class("GraphNode") or target.is_class("FoldableContainer"):
		return target.atr(target.title)
	# Text fields, items, and scripts that draw text of their own.
	var own: Variant = target.get(&"text")
	return own if own is String else null


## Returns the text that a selector looks at: an empty field shows its placeholder.
static func label(target: Object) -> String:
	var shown: Variant = text(target)
	if (target is LineEdit or target is TextEdit) and shown == "":
		return target.atr(target.placeholder_text)
	return "" if shown == null else shown


static func role(target: Object) -> String:
	if not target is Node:
		return target.role
	var type := target.get_class()
	if not _roles.has(type):
		var fitting: Array = ROLES.keys().filter(target.is_class)
		_roles[type] = ROLES[fitting[0]] if fitting else "unknown"
	return _roles[type]


## Whether a target is drawn: shown, in something shown, and not fully transparent.
static func is_visible(target: Object) -> bool:
	if not target is Node:
		return target.is_visible()
	if target is TouchScreenButton and target.visibility_mode == TouchScreenButton.VISIBILITY_TOUCHSCREEN_ONLY:
		if not DisplayServer.is_touchscreen_available():
			return false
	if target is CanvasItem:
		if not target.is_visible_in_tree() or opacity(target) < FAINTEST or target.get_global_transform().determinant() == 0.0:
			return false
		# Other controls use this to hide only their background.
		if target.self_modulate.a < FAINTEST and ["Label", "RichTextLabel", "Sprite2D", "AnimatedSprite2D"].any(target.is_class):
			return false
	elif target is Node3D:
		var camera: Camera3D = target.get_viewport().get_camera_3d() if target is GeometryInstance3D else null
		if not target.is_visible_in_tree() or camera and not camera.cull_mask & target.layers:
			return false
	elif target is Window:
		return target.visible
	elif target is CanvasLayer:
		if not target.visible:
			return false
	else:
		return is_visible(target.get_parent())
	return is_visible(target.get_viewport())


static func opacity(item: CanvasItem) -> float:
	var alpha := 1.0
	while item:
		alpha *= item.get_modulate().a
		item = null if item.is_set_as_top_level() else item.get_parent() as CanvasItem
	return alpha


static func is_enabled(target: Object) -> bool:
	if target is LineEdit or target is TextEdit or target is Slider or target is SpinBox:
		return target.editable
	if (target is Control or not target is Node) and is_same(target.get(&"disabled"), true):
		return false
	# The caption or icon of a button is as usable as the button.
	var parent: Object = target.get_parent() if target is Control else null
	return not parent is Control or is_enabled(parent)


## Returns null for a target that cannot be checked.
static func checked(target: Object) -> Variant:
	if target is BaseButton:
		return target.button_pressed if target.toggle_mode else null
	return null if target is Node else target.checked


## Returns null for a target that cannot be selected.
static func selected(target: Object) -> Variant:
	return null if target is Node else target.selected


## Whether key presses go to a target.
static func is_focused(target: Object) -> bool:
	if not target is Node:
		return target.is_focused()
	if target is Window:
		return target == focused_window(target.get_tree().root)
	var control: Object = target.get_line_edit() if target is SpinBox else target
	return control is Control and control.has_focus() and is_focused(control.get_window())


static func focused_window(root: Window) -> Window:
	for window: Window in root.get_embedded_subwindows():
		if window.has_focus():
			return focused_window(window)
	return root


## Returns the facts that a message gives about a target.
static func describe(target: Object) -> Dictionary:
	if target == null:
		return {}
	var facts: Dictionary = target.identity() if not target is Node else {
		"id": target.get_instance_id(), "path": str(target.get_path()), "class": class_of(target),
	}
	facts.text = label(target).left(200)
	facts.hidden = not is_visible(target)
	facts.disabled = not is_enabled(target)
	return facts


## Returns a node's class_name, or else its engine class.
static func class_of(node: Node) -> String:
	var script: Script = node.get_script()
	return str(script.get_global_name()) if script and script.get_global_name() else node.get_class()


static func _revealed(whole: String, characters: int) -> String:
	return whole if characters < 0 else whole.left(characters)
