extends RefCounted
## Operations on the scene tree as a whole.

const Query := preload("../tree/query.gd")


static func change(args: Dictionary) -> Dictionary:
	var error := Query.root.get_tree().change_scene_to_file(args.name)
	return { "code": "ok" if error == OK else "bad_scene", "detail": error_string(error) }


## Reports the file of the current scene, once there is one.
static func current(_args: Dictionary) -> Dictionary:
	var scene := Query.root.get_tree().current_scene
	return { "code": "ok", "value": scene.scene_file_path } if scene else { "code": "no_scene" }


static func paused(_args: Dictionary) -> Dictionary:
	return { "code": "ok", "value": Query.root.get_tree().paused }


static func readiness(_args: Dictionary) -> Dictionary:
	var scene := Query.root.get_tree().current_scene
	return { "code": "ok", "value": {
		"scene": scene.scene_file_path if scene else "", "scene_ready": scene != null and scene.is_node_ready(),
		"ready": is_same(Engine.get_meta(&"stagehand_ready", false), true),
	} }
