extends RefCounted
## The operation that lists what the player can see and use, as roles, names and states.

const Items := preload("../items/items.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")

## These roles say nothing unless the node has been given a name.
const SILENT: Array[String] = ["unknown", "container", "panel", "image", "scroll_view", "splitter", "scroll_bar"]


static func outline(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	if not Shown.is_visible(found.target):
		return { "code": "hidden" }
	var entries := []
	_add(found.target, 0, entries)
	return { "code": "ok", "value": entries }


static func _add(target: Object, depth: int, entries: Array) -> void:
	# Most of a large tree is the world, whose nodes have nothing to say.
	if target is Node2D and not target.get_script() or target is Node3D and not (target is Label3D or target.get_script()):
		for child: Node in target.get_children():
			_add(child, depth, entries)
		return
	if Shown.is_visible(target) and target != Query.root:
		var entry := entry_of(target)
		if entry.name or not entry.role in SILENT:
			entry.depth = depth
			entries.append(entry)
			depth += 1
	for child: Object in _children(target):
		_add(child, depth, entries)


static func _children(target: Object) -> Array:
	if not target is Node:
		return target.children() if target.role == "tree_item" and target.expanded else []
	if target is Window and not target.visible:
		return []
	# A widget's own parts are left out, but for those that a player uses as they are.
	var with_parts := target is Window and not target is PopupMenu or target is TabContainer
	var own: Array = target.get_children()
	var nodes: Array = target.get_children(true).filter(func(n: Node) -> bool: return with_parts or n is Window or n in own) \
			if own.size() != target.get_child_count(true) else own
	return Items.top(target) + nodes


static func entry_of(target: Object) -> Dictionary:
	var role := "static_text" if target is Label3D else Shown.role(target)
	var entry := { "role": role, "name": _name(target, role), "states": [] }
	if target is LineEdit or target is TextEdit:
		entry.value = "•".repeat(target.text.length()) if target.get(&"secret") else target.text
	elif target is Range:
		entry.value = String.num(target.value, 6).trim_suffix(".0")
	elif target is OptionButton:
		entry.value = Shown.text(target)
	var states := {
		"disabled": not Shown.is_enabled(target) and not role in ["static_text", "image"],
		"checked": Shown.checked(target) and not (target is OptionButton or target is MenuButton),
		"focused": target is Control and Shown.is_focused(target),
		"selected": not target is Node and target.selected,
		"expanded": not target is Node and target.expanded == true,
		"collapsed": not target is Node and target.expanded == false,
	}
	entry.states = states.keys().filter(func(state: String) -> bool: return states[state])
	return entry


static func _name(target: Object, role: String) -> String:
	if not target is Node:
		return target.text
	var given: Variant = target.get(&"accessibility_name")
	if given:
		return target.atr(given)
	if target is LineEdit or target is TextEdit:
		given = target.atr(target.placeholder_text)
	elif not (target is OptionButton or target is SpinBox):
		given = Shown.text(target)
	if given or role in SILENT or role == "static_text":
		return given if given else ""
	if target is Control and target.tooltip_text:
		return target.atr(target.tooltip_text)
	# The engine numbers the nodes that nobody named, differently from run to run.
	return "" if "@" in target.name else str(target.name)
