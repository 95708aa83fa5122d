extends RefCounted
## Operations that tell an automatic player what it can do, and what it has reached.

const Clock := preload("../core/clock.gd")
const Cover := preload("../shims/cover.gd")
const Devices := preload("../shims/devices.gd")
const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const GuiAim := preload("../input/gui_aim.gd")
const Picking := preload("../world/picking.gd")
const Aim := preload("aim.gd")
const Routes := preload("../items/routes.gd")

const MAX_ITEMS := 40

## The counters that had been hit at the last look, and how many had not.
static var _reached := {}
static var _unreached := -1
static var _actions: Array = []
## The events of each key, by its name.
static var _keys := {}
static var _reads_mouse := false
static var _avoided: Array = []
static var _avoided_actions: Array = []
static var _avoided_keys: Array = []


## Takes what the scripts mention, and what must not be pressed.
static func prepare(args: Dictionary) -> Dictionary:
	_avoided = args.avoided
	_avoided_actions = args.avoided_actions
	_avoided_keys = args.avoided_keys
	_actions = args.actions
	_reads_mouse = args.mouse
	for name: String in args.keys:
		var event := _key_event(name.replace("KP_", "Kp "))
		if event.keycode != KEY_NONE and not event.keycode in [KEY_META, KEY_UNKNOWN]:
			_keys[OS.get_keycode_string(event.keycode)] = event
	return { "code": "ok" }


## Reports the counters that have been hit since the last call, and never before.
static func reached(_args: Dictionary) -> Dictionary:
	var fresh := []
	if Cover.hits.count(0) != _unreached:
		_unreached = Cover.hits.count(0)
		for counter: int in Cover.hits.size():
			if Cover.hits[counter] > 0 and not _reached.has(counter):
				_reached[counter] = true
				fresh.append(counter)
	return { "code": "networked" if Clock.is_networked else "ok", "value": fresh }


static func look(_args: Dictionary) -> Dictionary:
	var tree := Query.root.get_tree()
	var screen := { "scene": tree.current_scene.scene_file_path if tree.current_scene else "", "paused": tree.paused, "controls": [] }
	var windows := Query.root.get_embedded_subwindows()
	for window: Window in windows:
		# It reaches the real files of this machine.
		if window is FileDialog:
			screen.controls = [_control(window.get_cancel_button(), { "use": "click" })]
			return { "code": "ok", "value": screen }
	var avoided := []
	for query: Array in _avoided:
		avoided.append_array(Query.all(query))
	if Devices.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		screen.controls = _controls(windows, avoided)
		if _reads_mouse and windows.is_empty() and not avoided.any(Shown.is_visible):
			screen.width = Query.root.get_visible_rect().size.x
			screen.height = Query.root.get_visible_rect().size.y
	_add_presses(screen, windows, avoided)
	return { "code": "ok", "value": screen }


## Lists every node with what makes a selector, and their ids.
static func names(_args: Dictionary) -> Dictionary:
	var found := { "nodes": [], "ids": [] }
	_add_names(Query.root, 0, found)
	return { "code": "ok", "value": found }


static func _add_names(node: Node, depth: int, found: Dictionary) -> void:
	# What a field or a choice shows depends on the steps before.
	var is_caption := depth > 0 and not (node is LineEdit or node is TextEdit or node is SpinBox or node is OptionButton)
	found.ids.append(node.get_instance_id())
	found.nodes.append({
		"depth": depth, "name": str(node.name), "class": node.get_class(), "unique": node.unique_name_in_owner,
		"text": Shown.label(node).strip_edges() if is_caption else "", "role": Shown.role(node),
	})
	for child: Node in node.get_children(true):
		_add_names(child, depth + 1, found)


static func _controls(windows: Array, avoided: Array) -> Array:
	var nodes := Query.below(Query.root, "Control").filter(func(control: Control) -> bool: return control.is_visible_in_tree())
	for type: String in ["CollisionObject2D", "CollisionObject3D"]:
		nodes.append_array(Query.below(Query.root, type).filter(Picking.listens).filter(Picking.is_pickable))
	nodes.append_array(windows.filter(func(window: Window) -> bool: return window is PopupMenu))
	var controls := []
	for node: Node in nodes:
		var use := _use_of(node, avoided)
		if use and _is_within_reach(node) and not _is_avoided(node, avoided):
			controls.append(_control(node, use))
	return controls


static func _control(node: Node, use: Dictionary) -> Dictionary:
	return use.merged({ "id": node.get_instance_id(), "path": str(node.get_path()), "text": Shown.label(node) if node is BaseButton else "" })


static func _use_of(node: Node, avoided: Array) -> Dictionary:
	var parent := node.get_parent()
	if node is Control and not (GuiAim.listens(node) or node is SpinBox or node is TabContainer or node is RichTextLabel):
		return {}
	if node is ScrollBar or node is LineEdit and parent is SpinBox or node is TabBar and parent is TabContainer:
		return {}
	if not (node is Slider or node is SpinBox) and _is_in_color_picker(node):
		return {}
	if node is LineEdit or node is TextEdit:
		return { "use": "fill", "room": node.max_length if node is LineEdit else 0 }
	if node is Slider or node is SpinBox:
		var step: float = node.step if node.step > 0.0 else (node.max_value - node.min_value) / 4.0
		var steps := floorf((node.max_value - node.min_value) / step + 0.001) if step > 0.0 else 0.0
		return { "use": "slide", "values": [steps, 0.0, floorf(steps / 2.0)].map(
				func(count: float) -> float: return String.num(node.min_value + count * step, 9).to_float()) }
	var host := Routes.host_of(node)
	var items := _items(host, avoided) if host else []
	if items:
		return { "use": "select", "items": items }
	var is_widget: bool = host != null and not (node is BaseButton and host.item_count == 0)
	return {} if is_widget or node is Control and not (GuiAim.listens(node) and GuiAim.takes_mouse(node)) else { "use": "click" }


## Its buttons read the desktop and write palettes, and one crashes a headless engine.
static func _is_in_color_picker(node: Node) -> bool:
	while node and not node is ColorPicker:
		node = node.get_parent()
	return node != null


static func _items(host: Node, avoided: Array) -> Array:
	var is_usable := func(item: Object) -> bool:
		return not item.disabled and item.text.strip_edges() != "" and not avoided.any(
				func(other: Object) -> bool: return other == item.node() or not other is Node and other.node() == item.node() and other.key == item.key)
	return Routes.below(host, []).filter(func(route: Array) -> bool: return route.all(is_usable)).slice(0, MAX_ITEMS).map(Routes.path_of)


static func _is_within_reach(node: Node) -> bool:
	if not (Shown.is_visible(node) and Shown.is_enabled(node) and node.can_process()) or Aim.modal_over(node):
		return false
	if not node is Control or Bounds.seen_rect(node).has_area():
		return true
	while node and not node is ScrollContainer:
		node = node.get_parent()
	return node != null and _is_within_reach(node)


## A click on a node may land on one inside it, such as a button's caption.
static func _is_avoided(node: Node, avoided: Array) -> bool:
	for other: Object in avoided:
		if other is Node and (other == node or other.is_ancestor_of(node) or node.is_ancestor_of(other) and not Routes.host_of(node)):
			return true
	return false


static func _add_presses(screen: Dictionary, windows: Array, avoided: Array) -> void:
	var focused := Shown.focused_window(Query.root).gui_get_focus_owner()
	var keys := _keys.duplicate()
	if windows:
		keys.Escape = _key_event("Escape")
	if focused is LineEdit:
		keys.Enter = _key_event("Enter")
	# The interface would pass these on to what has the focus, or to a shortcut.
	var hosts := avoided.map(Bounds.node_of)
	var is_guarded := focused != null and _is_avoided(focused, hosts) or hosts.any(func(host: Node) -> bool: return host is Window and host.visible)
	var shortcuts := avoided.filter(func(other: Object) -> bool: return other is BaseButton and other.shortcut != null)
	var is_free := func(event: InputEvent) -> bool:
		return not (shortcuts.any(func(button: BaseButton) -> bool: return button.shortcut.matches_event(event))
				or _avoided_actions.any(func(action: String) -> bool: return event.is_action(action, true)))
	screen.keys = keys.keys().filter(func(name: String) -> bool:
		return (not is_guarded or name == "Escape") and not keys[name].keycode in _avoided_keys and is_free.call(keys[name]))
	screen.actions = []
	for action: String in InputMap.get_actions():
		var event := InputEventAction.new()
		event.action = action
		if (not action.begins_with("ui_") or action in _actions and not is_guarded) and is_free.call(event):
			screen.actions.append(action)


static func _key_event(name: String) -> InputEventKey:
	var event := InputEventKey.new()
	event.keycode = OS.find_keycode_from_string(name)
	event.physical_keycode = event.keycode
	event.pressed = true
	return event
