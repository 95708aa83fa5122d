@tool
extends RefCounted
## Loads the agent into an editor.
##
## An editor runs only @tool scripts, and would run the static code of any that it finds in a
## project. So the agent's own are not marked, and the editor gets a marked copy of them.
##
## Like boot.gd, this file is compiled under the project's own warning settings.


## Copies the agent to [param folder], and returns its editor/live/agent.gd, or null.
static func load_agent(folder: String) -> GDScript:
	var here: Script = new().get_script()
	if folder.is_empty() or not _copy(here.resource_path.get_base_dir().get_base_dir(), folder):
		return null
	var loader: GDScript = load(folder.path_join("core/loader.gd"))
	var config: Dictionary = loader.get(&"config")
	config["agent"] = folder
	return loader.call(&"module", "editor/live/agent")


static func _copy(from: String, to: String) -> bool:
	var copied: bool = DirAccess.make_dir_recursive_absolute(to) == OK
	for name: String in DirAccess.get_files_at(from):
		if name.get_extension() == "gd":
			var source: String = FileAccess.get_file_as_string(from.path_join(name))
			var file: FileAccess = FileAccess.open(to.path_join(name), FileAccess.WRITE)
			if file == null:
				return false
			# On the first line, so that the lines keep their numbers.
			file.call(&"store_string", source if source.begins_with("@tool") else "@tool " + source)
	for name: String in DirAccess.get_directories_at(from):
		copied = copied and (name.begins_with(".") or _copy(from.path_join(name), to.path_join(name)))
	return copied
