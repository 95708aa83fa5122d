extends "drawing.gd"
## Draws what a camera sees in one of the renderer's debug views.
##
## It is drawn into a viewport of its own, which only the rendering server knows of. The game's
## viewports keep their pictures and their settings.

const Bounds := preload("../tree/bounds.gd")


static func picture(camera: Camera3D, mode: RenderingServer.ViewportDebugDraw) -> Image:
	draw_picture()
	var shown := camera.get_viewport()
	var size := Bounds.pixel_size(shown)
	var rid := RenderingServer.viewport_create()
	RenderingServer.viewport_set_size(rid, size.x, size.y)
	RenderingServer.viewport_set_scenario(rid, camera.get_world_3d().scenario)
	RenderingServer.viewport_attach_camera(rid, camera.get_camera_rid())
	RenderingServer.viewport_set_use_occlusion_culling(rid, shown.use_occlusion_culling)
	RenderingServer.viewport_set_positional_shadow_atlas_size(rid, shown.positional_shadow_atlas_size, shown.positional_shadow_atlas_16_bits)
	for quadrant: int in 4:
		var split := shown.get_positional_shadow_atlas_quadrant_subdiv(quadrant)
		RenderingServer.viewport_set_positional_shadow_atlas_quadrant_subdivision(rid, quadrant, 1 << 2 * (split - 1) if split else 0)
	RenderingServer.viewport_set_debug_draw(rid, mode)
	RenderingServer.viewport_set_update_mode(rid, RenderingServer.VIEWPORT_UPDATE_ALWAYS)
	RenderingServer.viewport_set_active(rid, true)
	_draw_without(viewports.keys().filter(_can_sit_out.bind(shown)), NO_TIME)
	var image := RenderingServer.texture_2d_get(RenderingServer.viewport_get_texture(rid))
	RenderingServer.free_rid(rid)
	image.convert(Image.FORMAT_RGBA8)
	return image


## A notifier that a draw does not see tells the game that it has left the screen.
static func _can_sit_out(viewport: Viewport, shown: Viewport) -> bool:
	if Needs.accumulates(viewport):
		return true
	var sees_3d := viewport != shown and viewport.get_camera_3d() != null
	return not notifiers.keys().any(func(notifier: Node) -> bool: return sees_3d or notifier is CanvasItem)
