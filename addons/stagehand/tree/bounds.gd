extends RefCounted
## Finds where a target is: in its own viewport, in the window and in a screenshot.

const Loader := preload("../core/loader.gd")
const Query := preload("query.gd")


## Returns the node that is drawn for a target: itself, or the widget that holds an item.
static func node_of(target: Object) -> Node:
	return target if target is Node else target.node()


## Whether a target is part of the interface, and not of the 2D or 3D world.
static func is_gui(target: Object) -> bool:
	return node_of(target) is Control or node_of(target) is Window


## Returns the viewport in whose coordinates a node lies. A window lies in itself.
static func viewport_of(node: Node) -> Viewport:
	return node if node is Window else node.get_viewport()


## Maps the local coordinates of an interface target to those of its viewport.
static func transform_of(target: Object) -> Transform2D:
	var node := node_of(target)
	return node.get_global_transform_with_canvas() if node is CanvasItem else Transform2D()


static func local_rect(target: Object) -> Rect2:
	if target is Control:
		return Rect2(Vector2.ZERO, target.size)
	return target.get_visible_rect() if target is Window else target.rect()


## Returns the rectangle around a target in its viewport, or an empty one if it has none.
static func rect_of(target: Object) -> Rect2:
	if is_gui(target):
		return transform_of(target) * local_rect(target)
	return Loader.module("world/shapes").rect_of(target)


## Returns the part of its viewport in which a node can be seen, inside the controls that clip it.
static func clip_of(node: Node) -> Rect2:
	var clip := viewport_of(node).get_visible_rect()
	while node is CanvasItem:
		if node is Control and node.clip_contents:
			clip = clip.intersection(rect_of(node))
		node = null if node.top_level else node.get_parent()
	return clip


## Returns the window pixel that shows a point of a viewport, or null if none does.
static func to_window(viewport: Viewport, point: Vector2) -> Variant:
	if not viewport.get_visible_rect().has_point(point):
		return null
	if viewport == Query.root:
		return viewport.get_final_transform() * point
	if is_texture(viewport):
		return Loader.module("world/surface").to_window(viewport, point)
	return to_window(outer_of(viewport), outward(viewport) * point)


## Whether this very viewport is only a texture, with no container to show it.
static func is_texture(viewport: Viewport) -> bool:
	return viewport is SubViewport and not viewport.get_parent() is SubViewportContainer


## Whether a viewport's picture reaches the screen as a texture, which the game must feed input to.
static func is_on_surface(viewport: Viewport) -> bool:
	if viewport == Query.root:
		return false
	return is_texture(viewport) or is_on_surface(outer_of(viewport))


## Maps the coordinates of a viewport to those of the one that shows it.
static func outward(viewport: Viewport) -> Transform2D:
	return outer_of(viewport).get_screen_transform().affine_inverse() * viewport.get_screen_transform()


## Returns the viewport that shows another.
static func outer_of(viewport: Viewport) -> Viewport:
	var outer := viewport.get_parent().get_viewport()
	while viewport is Window and outer != Query.root and not outer.gui_embed_subwindows:
		outer = outer.get_parent().get_viewport()
	return outer


## Returns the part of a target that can be seen, in the root viewport's coordinates.
static func seen_rect(target: Object) -> Rect2:
	var node := node_of(target)
	var rect := rect_of(target).intersection(clip_of(node))
	var viewport := viewport_of(node)
	while viewport != Query.root and rect.has_area():
		if is_texture(viewport):
			return Loader.module("world/surface").seen_rect(viewport, rect)
		var outer := outer_of(viewport)
		rect = outward(viewport) * rect
		rect = rect.intersection(outer.get_visible_rect() if viewport is Window else clip_of(viewport.get_parent()))
		viewport = outer
	return rect


static func in_picture(target: Object) -> Dictionary:
	var rect := seen_rect(target)
	if not rect.has_area():
		return { "code": "off_screen" if rect_of(target).has_area() else "no_size" }
	return { "code": "ok", "rect": to_picture() * rect }


## Maps the root viewport's coordinates to the pixels of a screenshot.
static func to_picture() -> Transform2D:
	return Transform2D().scaled(Vector2(pixel_size(Query.root)) / Query.root.get_visible_rect().size) * Query.root.global_canvas_transform


## Returns the size at which a viewport is drawn. A stretched window's texture reports another.
static func pixel_size(viewport: Viewport) -> Vector2i:
	if viewport is SubViewport or not viewport.has_method(&"get_stretch_transform"):
		return viewport.get_texture().get_size()
	return (viewport.get_visible_rect().size * viewport.call(&"get_stretch_transform").get_scale()).round()
