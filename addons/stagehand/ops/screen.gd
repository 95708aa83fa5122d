extends RefCounted
## Operations that take pictures.

const Drawing := preload("../draw/drawing.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Bounds := preload("../tree/bounds.gd")


## Sends raw pixels, which is many times faster than a PNG.
static func capture(_args: Dictionary) -> Dictionary:
	if Drawing.headless:
		return { "code": "headless" }
	Drawing.draw_picture()
	var image := Query.root.get_texture().get_image()
	if image.get_format() != Image.FORMAT_RGBA8:
		var is_linear := Query.root.use_hdr_2d
		image.convert(Image.FORMAT_RGBA8)
		if is_linear:
			image.call(&"linear_to_srgb")
	return { "code": "ok", "size": image.get_size(), "pixels": image.get_data(), "value": Query.root.transparent_bg }


## Reports the pixels of a screenshot that the target covers.
static func area(args: Dictionary) -> Dictionary:
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	if not Shown.is_visible(found.target):
		return { "code": "hidden" }
	return Bounds.in_picture(found.target)
