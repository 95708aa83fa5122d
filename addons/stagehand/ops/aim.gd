extends RefCounted
## The operation that finds a point at which the pointer really reaches a target.

const Loader := preload("../core/loader.gd")
const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const GuiAim := preload("../input/gui_aim.gd")
const Pointer := preload("../input/pointer.gd")
const Devices := preload("../shims/devices.gd")


## Leaves the pointer on the target, or says what is in the way. With "press", the target
## must also be able to take a press.
static func aim(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	var target: Object = found.target
	var result := _refusal(target, args)
	if result.is_empty():
		result = GuiAim.aim(target, args) if Bounds.is_gui(target) else Loader.module("world/world_aim").aim(target, args)
	if result.code == "ok" and not is_instance_valid(target):
		return { "code": "not_found" }
	if result.code == "ok":
		result.node = Shown.describe(target)
		result.point = Pointer.in_viewport()
	return result


static func _refusal(target: Object, args: Dictionary) -> Dictionary:
	var node := Bounds.node_of(target)
	if not Shown.is_visible(target):
		return { "code": "no_touchscreen" if target is TouchScreenButton and target.is_visible_in_tree() else "hidden" }
	if Devices.mouse_mode == Input.MOUSE_MODE_CAPTURED and not args.get("touch", false):
		return { "code": "captured" }
	if args.press and not Shown.is_enabled(target):
		return { "code": "disabled" }
	if args.press and not node.can_process():
		return { "code": "paused" if node.get_tree().paused else "not_processing" }
	var modal := modal_over(node)
	if modal:
		return { "code": "behind_dialog", "node": Shown.describe(modal) }
	var viewport := Bounds.viewport_of(node)
	while not viewport.gui_disable_input:
		if viewport == Query.root:
			return {}
		viewport = Bounds.outer_of(viewport)
	return { "code": "input_disabled", "node": Shown.describe(viewport) }


## Returns the exclusive window that keeps input from a node, or null.
static func modal_over(node: Node) -> Window:
	var modal := Query.root.get_last_exclusive_window()
	if modal == Query.root or modal == node or modal.is_ancestor_of(node):
		return null
	# A popup may be opened over a dialog from anywhere in the tree.
	var windows := Query.root.get_embedded_subwindows()
	return modal if windows.find(node.get_window()) < windows.find(modal) else null
