extends RefCounted
## Operations that take pictures.

const Drawing := preload("../draw/drawing.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Bounds := preload("../tree/bounds.gd")

static var _dismissed := false


## Sends raw pixels, which is many times faster than a PNG.
static func capture(_args: Dictionary) -> Dictionary:
	if Drawing.headless:
		return { "code": "headless" }
	var image := picture()
	return { "code": "ok", "size": image.get_size(), "pixels": image.get_data(), "value": Query.root.transparent_bg }


static func picture() -> Image:
	Drawing.draw_picture()
	var image := Query.root.get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	if Query.root.use_hdr_2d:
		image.call(&"linear_to_srgb")
	return image


## Reports the pixels of a screenshot that the target covers.
static func area(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	if not Shown.is_visible(found.target):
		return { "code": "hidden" }
	return Bounds.in_picture(found.target)


## Reports the pixels that each visible match covers.
static func areas(args: Dictionary) -> Dictionary:
	var found := Query.all(args.query)
	if found.is_empty():
		return Query.one(args.query)
	var placed := found.filter(Shown.is_visible).map(Bounds.in_picture).filter(func(r: Dictionary) -> bool: return r.code == "ok")
	return { "code": "ok", "value": placed.map(func(result: Dictionary) -> Rect2: return result.rect) }


## Reports the nodes that best fit a rectangle of a screenshot.
static func nodes_in(args: Dictionary) -> Dictionary:
	var wanted: Rect2 = args.rect
	var fits := []
	for node: Node in Query.below(Query.root, "CanvasItem") + Query.below(Query.root, "GeometryInstance3D"):
		var is_layout := node is Container and not node is PanelContainer or node.get_class() in ["Control", "Node2D"]
		if (not is_layout or node.has_method(&"_draw")) and Shown.is_visible(node):
			var placed := Bounds.in_picture(node)
			# A node that draws itself has no known size, only a place.
			var rect: Rect2 = placed.rect if placed.has("rect") else Bounds.to_picture() * Bounds.rect_of(node).grow(8.0)
			var shared := rect.intersection(wanted).get_area()
			if shared > 0.0:
				fits.append([shared / (rect.get_area() + wanted.get_area() - shared), node])
	fits.sort_custom(func(a: Array, b: Array) -> bool: return a[0] > b[0])
	return { "code": "ok", "nodes": fits.slice(0, 3).map(func(fit: Array) -> Dictionary: return Shown.describe(fit[1])) }


static func renderer(_args: Dictionary) -> Dictionary:
	var can_ask := RenderingServer.has_method(&"get_current_rendering_method")
	var method: String = RenderingServer.call(&"get_current_rendering_method") if can_ask \
			else ProjectSettings.get_setting_with_override("rendering/renderer/rendering_method")
	return { "code": "ok", "value": method }


## Keeps a shown window alive for a moment, and reports whether a person has asked to go on.
static func linger(args: Dictionary) -> Dictionary:
	if args.begin:
		DisplayServer.window_set_title("Test failed - click or press a key to go on")
		DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_MOUSE_PASSTHROUGH, false)
		DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_NO_FOCUS, false)
		Input.flush_buffered_events()
		DisplayServer.window_set_input_event_callback(func(event: InputEvent) -> void: _dismissed = _dismissed or event.is_pressed())
		DisplayServer.window_set_window_event_callback(func(event: int) -> void:
			_dismissed = _dismissed or event == DisplayServer.WINDOW_EVENT_CLOSE_REQUEST)
	# Asking waits for the display, which has then made the changes above.
	DisplayServer.mouse_get_position()
	OS.delay_msec(30)
	DisplayServer.process_events()
	Drawing.draw_picture()
	return { "code": "ok", "value": _dismissed }
