extends RefCounted
## Operations that follow the engine's own drag and drop.

const Bounds := preload("../tree/bounds.gd")
const Query := preload("../tree/query.gd")


## Reports whether a drag is under way. It must be, if the node at either end is made for one.
static func started(args: Dictionary) -> Dictionary:
	var source := Query.one(args.query)
	var viewports: Array = [Query.root] + Query.below(Query.root, "Viewport")
	if viewports.any(func(viewport: Viewport) -> bool: return viewport.gui_is_dragging()):
		return { "code": "ok", "value": true }
	if source.code == "ok" and source.target.has_method(&"_get_drag_data"):
		return { "code": "no_drag" }
	var target := Query.one(args.other)
	return { "code": "no_drag" if target.code == "ok" and target.target.has_method(&"_can_drop_data") else "ok", "value": false }


static func dropped(args: Dictionary) -> Dictionary:
	var target := Query.one(args.query)
	var viewport := Bounds.viewport_of(Bounds.node_of(target.target)) if target.code == "ok" else Query.root
	return { "code": "ok" if Query.root.gui_is_drag_successful() or viewport.gui_is_drag_successful() else "drop_refused" }
