extends RefCounted
## The jobs on the project's files, as the editor knows them.

const Disk := preload("disk.gd")
const Paths := preload("paths.gd")
const Properties := preload("properties.gd")
const Refusal := preload("refusal.gd")
const Stored := preload("stored.gd")
const Targets := preload("targets.gd")

## Those of the files that a job can make or save.
const EXTENSIONS: Array[String] = ["tres", "res", "gdshader"]


static func list(args: Dictionary) -> Variant:
	var folder := Paths.resolve(args.folder)
	if folder and not DirAccess.dir_exists_absolute(folder):
		return Refusal.raise("no_file", folder)
	if args.type and not ClassDB.class_exists(args.type):
		return Refusal.raise("no_class", args.type, ClassDB.get_inheriters_from_class(&"Resource"))
	var found := []
	for path: String in Paths.files_in(folder) if folder else []:
		var type := _files().get_file_type(path)
		if not args.type or ClassDB.class_exists(type) and ClassDB.is_parent_class(type, args.type):
			found.append({ "path": path, "type": type })
	return found


## The editor imports what it finds.
static func scan(_args: Dictionary) -> Variant:
	_files().scan()
	await _files().sources_changed
	await (Engine.get_main_loop() as SceneTree).process_frame
	return true


static func create(args: Dictionary) -> Variant:
	var path := Paths.writable(args.path, EXTENSIONS, args.overwrite)
	var made: Resource = Targets.make(args.type, &"Resource") if path else null
	if made:
		Refusal.unless_clean(Properties.fill.bind(made, args.properties, null))
	return null if Refusal.first else await write(made, path, args.check)


static func save(args: Dictionary) -> Variant:
	var resource := Paths.load_resource(args.path, EXTENSIONS)
	if resource == null:
		return null
	var path := resource.resource_path
	if path in Disk.clashes:
		return Refusal.raise("changed_twice", path)
	if not args.check:
		await write(resource, path, false)
	return { "path": path, "revision": Stored.revision(resource), "changed": not args.check }


static func delete(args: Dictionary) -> Variant:
	var path := Paths.existing(args.path)
	if path.to_lower() == "res://project.godot":
		return Refusal.raise("hidden_file", path)
	if path and path in EditorInterface.get_open_scenes():
		return Refusal.raise("scene_is_open", path)
	var users := Paths.files_in("res://").filter(func(file: String) -> bool:
		return file != path and Paths.can_depend(file) and path in Paths.dependencies_of(file))
	if users:
		Refusal.raise("in_use", path, users)
	if Refusal.first:
		return null
	var before := { "path": path, "revision": Paths.revision_of(path), "replaces": true }
	if args.check:
		return before
	if DirAccess.remove_absolute(path) != OK:
		return Refusal.raise("cannot_write", path)
	for companion: String in [".import", ".uid"]:
		DirAccess.remove_absolute(path + companion)
	Stored.mark_saved(path)
	_files().update_file(path)
	return { "path": path, "changed": true }


## Writes a whole file. With [param is_check], it reports on the one that is there.
static func write(resource: Resource, path: String, is_check: bool) -> Variant:
	if Paths.extension_of(path) not in ResourceSaver.get_recognized_extensions(resource):
		return Refusal.raise("wrong_extension", path, ResourceSaver.get_recognized_extensions(resource))
	if is_check:
		return { "path": path, "revision": Paths.revision_of(path), "replaces": FileAccess.file_exists(path) }
	await make_folder(path)
	var results := []
	Refusal.errors_of(func() -> void: results.append(ResourceSaver.save(resource, path)))
	if results[0] != OK:
		return Refusal.raise("cannot_write", path)
	if resource.resource_path != path and ResourceLoader.has_cached(path):
		ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	Stored.mark_saved(path)
	Disk.accept(path)
	_files().update_file(path)
	return { "path": path, "revision": Paths.revision_of(path), "changed": true }


## The editor has to know of a folder before it hears of a file in it.
static func make_folder(file: String) -> void:
	if not DirAccess.dir_exists_absolute(file.get_base_dir()) and DirAccess.make_dir_recursive_absolute(file.get_base_dir()) == OK:
		await scan({})


static func _files() -> EditorFileSystem:
	return EditorInterface.get_resource_filesystem()
