extends RefCounted
## Operations on the game's window and the windows inside it.

const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const GuiAim := preload("../input/gui_aim.gd")
const Pointer := preload("../input/pointer.gd")
const Aim := preload("aim.gd")


static func resize(args: Dictionary) -> Dictionary:
	Query.root.size = args.size
	return { "code": "ok" }


static func size(_args: Dictionary) -> Dictionary:
	return { "code": "ok", "size": Query.root.size }


## Does what the close button of the game's window does.
static func close_game(_args: Dictionary) -> Dictionary:
	Query.root.propagate_notification(Node.NOTIFICATION_WM_CLOSE_REQUEST)
	Query.root.close_requested.emit()
	return { "code": "ok" }


## Says what kind of thing a target is: a "window" with a title bar, a "popup", or a "control".
static func kind(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	var target: Object = found.target
	if not Shown.is_visible(target):
		return { "code": "hidden" }
	var detail := "control" if target is Control else "" if not target is Window else "popup" if target.borderless else "window"
	var window: Window = Bounds.node_of(target).get_window()
	return { "code": "ok", "detail": "game" if target == Query.root else detail, "node": Shown.describe(target), "nodes": [Shown.describe(window)] }


## Gives the focus to a window that has no title bar to click.
static func raise(args: Dictionary) -> Dictionary:
	var window: Window = Query.one(args.query).target
	var modal := Aim.modal_over(window)
	if modal:
		return { "code": "behind_dialog", "node": Shown.describe(modal) }
	window.grab_focus()
	return { "code": "ok" }


## Moves the pointer to a window's title bar or, with "close", to its close button.
static func aim(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	var window: Window = found.target
	var modal := Aim.modal_over(window)
	if modal:
		return { "code": "behind_dialog", "node": Shown.describe(modal) }
	var points: Array[Vector2] = []
	if args.close:
		var offset := Vector2(window.size.x - window.get_theme_constant(&"close_h_offset"), -window.get_theme_constant(&"close_v_offset"))
		points.append(offset + window.get_theme_icon(&"close").get_size() / 2.0)
	else:
		for share: float in [0.5, 0.25, 0.05, 0.7]:
			points.append(Vector2(window.size.x * share, -window.get_theme_constant(&"title_height") / 2.0))
	var outer := Bounds.outer_of(window)
	var refusal := { "code": "off_screen" }
	for point: Vector2 in points:
		var pixel: Variant = Bounds.to_window(outer, Vector2(window.position) + point)
		var blocker := GuiAim.window_at(outer, Vector2(window.position) + point, window)
		if blocker:
			refusal = { "code": "covered", "node": Shown.describe(blocker) }
		elif pixel != null:
			Pointer.move(pixel)
			return { "code": "ok" }
	return refusal


## Reports the text of the tooltip that is showing.
static func tooltip(_args: Dictionary) -> Dictionary:
	for popup: PopupPanel in Query.below(Query.root, "PopupPanel"):
		if popup.visible and popup.theme_type_variation == &"TooltipPanel":
			var texts := Query.below(popup, "Control").filter(Shown.is_visible).map(Shown.label)
			return { "code": "ok", "value": "\n".join(texts.filter(func(text: String) -> bool: return text != "")) }
	return { "code": "no_tooltip" }
