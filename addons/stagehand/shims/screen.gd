extends RefCounted
## Replaces the calls whose answer depends on every frame being drawn in full.

const Loader := preload("../core/loader.gd")
const Drawing := preload("../draw/drawing.gd")


static func is_on_screen(receiver: Variant) -> bool:
	if Drawing.headless and not Loader.config.attached and Drawing.notifiers.has(receiver):
		return Loader.module("draw/headless").is_on_screen(receiver)
	return receiver.is_on_screen()


static func get_image(receiver: Variant) -> Image:
	if receiver is ViewportTexture and not Drawing.headless and OS.get_thread_caller_id() == OS.get_main_thread_id():
		Drawing.ensure_picture()
	return receiver.get_image()


static func get_frames_drawn() -> int:
	return Engine.get_process_frames()
