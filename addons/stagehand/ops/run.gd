extends RefCounted
## Operations that say which game this is, when Go did not start it and has none of its files.

const Loader := preload("../core/loader.gd")

static var _id := Crypto.new().generate_random_bytes(16).hex_encode()


static func identify(_args: Dictionary) -> Dictionary:
	var engine := Engine.get_version_info()
	var number := "%d.%d" % [engine.major, engine.minor] + (".%d" % engine.patch if engine.patch else "")
	return { "code": "ok", "value": {
		"run_id": _id, "pid": OS.get_process_id(), "project": ProjectSettings.get_setting("application/config/name"),
		"engine_version": ".".join([number, engine.status, engine.build]), "user_data_dir": OS.get_user_data_dir(),
		"project_dir": "" if OS.has_feature("template") else ProjectSettings.globalize_path("res://").trim_suffix("/"),
		"headless": DisplayServer.get_name() == "headless", "unsafe": Loader.config.unsafe,
		"instance_token": OS.get_environment("STAGEHAND_INSTANCE_TOKEN"),
	} }


## Reports the res:// path of a scene that is named by path or by UID.
static func find_scene(args: Dictionary) -> Dictionary:
	var path: String = args.name
	if path.begins_with("uid://"):
		var id := ResourceUID.text_to_id(path)
		path = ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else ""
	else:
		path = ("res://" + path.replace("\\", "/").trim_prefix("res://")).simplify_path()
	# A scene from elsewhere could bring scripts of its own.
	var is_scene := path.get_extension() in ["tscn", "scn", "escn"] and not ".." in path.split("/")
	if is_scene and ResourceLoader.exists(path):
		return { "code": "ok", "value": path }
	return { "code": "no_such_scene", "detail": path if path else args.name }
