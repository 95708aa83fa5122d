extends RefCounted
## Turns the names of files into res:// paths, and keeps them inside the project.

const Refusal := preload("refusal.gd")

const SCENES: Array[String] = ["tscn", "scn"]
const RESOURCES: Array[String] = ["tres", "res"]
const MAX_LINKS := 40

## The files that have been loaded before the editor's list had them.
static var unlisted := {}


## Godot reads an extension in any letter case, so it is compared only through this.
static func extension_of(path: String) -> String:
	return path.get_extension().to_lower()


static func is_scene(path: String) -> bool:
	return extension_of(path) in SCENES


## Whether a file is a scene or a resource, and so can use other files.
static func can_depend(path: String) -> bool:
	return is_scene(path) or extension_of(path) in RESOURCES


## The file that holds a resource, which may be built into it, or "".
static func file_of(resource: Resource) -> String:
	return resource.resource_path.get_slice("::", 0)


## Takes a relative, absolute, res:// or uid:// name. Returns "" after a refusal.
static func resolve(name: String, extensions: Array[String] = []) -> String:
	var project := ProjectSettings.globalize_path("res://").simplify_path()
	var path := name.replace("\\", "/")
	if path.begins_with("uid://") and ResourceUID.has_id(ResourceUID.text_to_id(path)):
		path = ResourceUID.get_id_path(ResourceUID.text_to_id(path))
	path = path.trim_prefix("res://")
	path = (path if path.is_absolute_path() else project.path_join(path)).simplify_path()
	var real := _real(project) + "/"
	var leads_to := _real(path) + "/"
	if "://" in path or not leads_to.begins_with(real):
		Refusal.raise("outside_project", name)
		return ""
	path = "res://" + (path + "/").trim_prefix(project + "/").trim_suffix("/") if (path + "/").begins_with(project + "/") \
			else "res://" + leads_to.trim_prefix(real).trim_suffix("/")
	if "/." in path:
		Refusal.raise("hidden_file", path)
	elif extensions and extension_of(path) not in extensions:
		Refusal.raise("wrong_extension", name, extensions)
	return "" if Refusal.first else path


static func existing(name: String, extensions: Array[String] = []) -> String:
	var path := resolve(name, extensions)
	if path and not FileAccess.file_exists(path):
		var alike := files_in("res://").filter(func(file: String) -> bool: return extension_of(file) == extension_of(path))
		Refusal.raise("no_file", path, alike)
		return ""
	return path


## Resolves the name of a file that is to be written whole.
static func writable(name: String, extensions: Array[String], overwrite: bool) -> String:
	var path := resolve(name, extensions)
	if path and FileAccess.file_exists(path) and not overwrite:
		Refusal.raise("file_exists", path)
	elif path and DirAccess.dir_exists_absolute(path):
		Refusal.raise("cannot_write", path)
	_refuse_other_case(path)
	return "" if Refusal.first else path


static func load_resource(name: String, extensions: Array[String] = []) -> Resource:
	var path := existing(name, extensions)
	if path.is_empty():
		return null
	if EditorInterface.get_resource_filesystem().get_file_type(path).is_empty() and extension_of(path) == "gd":
		EditorInterface.get_resource_filesystem().update_file(path) # It is new.
	_note_unlisted(path, {})
	var loaded: Array[Resource] = []
	var errors := Refusal.errors_of(func() -> void: loaded.append(load(path)))
	return loaded[0] if loaded[0] else Refusal.raise("cannot_load", path, errors)


## Lists the files that the editor knows of.
static func files_in(folder: String) -> Array[String]:
	var found: Array[String] = []
	var listing := EditorInterface.get_resource_filesystem().get_filesystem_path(folder)
	if listing:
		for i: int in listing.get_file_count():
			found.append(listing.get_file_path(i))
		for i: int in listing.get_subdir_count():
			found.append_array(files_in(listing.get_subdir(i).get_path()))
	return found


static func dependencies_of(path: String) -> Array[String]:
	var found: Array[String] = []
	for entry: String in ResourceLoader.get_dependencies(path):
		var id := ResourceUID.text_to_id(entry.get_slice("::", 0))
		found.append(ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else entry.split("::")[-1])
	return found


static func revision_of(path: String) -> String:
	return FileAccess.get_sha256(path) if FileAccess.file_exists(path) else ""


static func _refuse_other_case(path: String) -> void:
	var folder := "res://"
	for part: String in path.trim_prefix(folder).split("/", false):
		var there := DirAccess.get_files_at(folder) + DirAccess.get_directories_at(folder) if DirAccess.dir_exists_absolute(folder) else PackedStringArray()
		for other: String in there if part not in there else PackedStringArray():
			if other.nocasecmp_to(part) == 0:
				Refusal.raise("other_case", folder.path_join(other))
		folder = folder.path_join(part)


static func _note_unlisted(path: String, seen: Dictionary) -> void:
	if seen.has(path) or not FileAccess.file_exists(path):
		return
	seen[path] = true
	if EditorInterface.get_resource_filesystem().get_file_type(path).is_empty():
		unlisted[path] = true
	if can_depend(path):
		Refusal.errors_of(func() -> void:
			for needed: String in dependencies_of(path):
				_note_unlisted(needed, seen))


## Follows the links in an absolute path.
static func _real(path: String) -> String:
	var disk := DirAccess.open(OS.get_user_data_dir().get_base_dir())
	var left := Array(path.split("/"))
	var done: String = left.pop_front()
	var links := 0
	while left and links < MAX_LINKS:
		var part: String = left.pop_front()
		if part == "..":
			done = done.left(maxi(0, done.rfind("/")))
		elif part in ["", "."]:
			continue
		elif disk.is_link(done + "/" + part):
			links += 1
			var target := disk.read_link(done + "/" + part).replace("\\", "/")
			left = Array(target.split("/")) + left
			if target.is_absolute_path():
				done = left.pop_front()
		else:
			done += "/" + part
	return "" if left else done
