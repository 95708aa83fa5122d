extends RefCounted
## Notices the files that have changed on disk since the editor read or wrote them, so that a
## save does not undo another's work. The editor looks only when its window gets the focus.

const Loader := preload("../../core/loader.gd")
const Change := preload("change.gd")
const Paths := preload("paths.gd")
const Refusal := preload("refusal.gd")
const Stored := preload("stored.gd")

const NO_TAB := -1

## By path, each open scene's digest, and the id of its history, which a reload makes anew.
static var _scenes := {}
## By path, what each loaded resource and its file were when they last agreed.
static var _resources := {}
## The resource files that have changed and could not be reloaded.
static var clashes: Array[String] = []


## Follows what a person opens and saves between jobs.
static func watch(is_on: bool) -> void:
	var editor := EditorInterface.get_base_control().get_parent()
	var listeners := { &"scene_changed": _note_scenes, &"scene_saved": _on_saved }
	for name: StringName in listeners:
		if is_on != editor.is_connected(name, listeners[name]):
			editor.call(&"connect" if is_on else &"disconnect", name, listeners[name])
	_scenes.clear()
	_resources.clear()
	if is_on:
		_note_scenes()


## Reloads the resources that have changed only on disk.
static func refresh() -> void:
	_note_scenes()
	clashes.clear()
	var known := _resources
	_resources = {}
	for path: String in Paths.files_in("res://") + Paths.unlisted.keys():
		if _resources.has(path) or not _is_saved_by_editor(path):
			continue
		var resource := load(path)
		var was: Dictionary = known.get(path, {})
		if was.get("id") != resource.get_instance_id():
			was = _facts(resource)
		elif _has_changed(path, was):
			if _reload(resource, was):
				was = _facts(resource)
			elif _is_edited(resource):
				clashes.append(path)
		_resources[path] = was


static func has_scene_changed(path: String) -> bool:
	return _scenes.has(path) and FileAccess.file_exists(path) and Paths.revision_of(path) != _scenes[path].digest


## Takes a file that the editor has just written to be the same as what it holds.
static func accept(path: String) -> void:
	_resources.erase(path)
	_scenes.erase(path)


## Lists the resource files that saving a scene would write too.
static func edited() -> Array:
	return _resources.keys().filter(func(path: String) -> bool: return ResourceLoader.has_cached(path) and _is_edited(load(path)))


static func _on_saved(path: String) -> void:
	accept(path)
	_note_scenes()
	if not Loader.was_launched():
		refresh.call_deferred()


static func _note_scenes() -> void:
	var open := EditorInterface.get_open_scenes()
	var top := EditorInterface.get_edited_scene_root()
	for path: String in _scenes.keys():
		if path not in open:
			_scenes.erase(path)
	for path: String in open:
		var tab := Change.manager().get_object_history_id(top) if top and top.scene_file_path == path else NO_TAB
		if not _scenes.has(path) or tab != NO_TAB and _scenes[path].tab not in [NO_TAB, tab]:
			_scenes[path] = { "digest": Paths.revision_of(path), "tab": tab }
		elif tab != NO_TAB:
			_scenes[path].tab = tab


static func _is_saved_by_editor(path: String) -> bool:
	return ResourceLoader.has_cached(path) and Paths.extension_of(path) not in ["gd", "cs", "tscn", "scn", "gdextension"] \
			and FileAccess.file_exists(path) and not FileAccess.file_exists(path + ".import")


static func _facts(resource: Resource) -> Dictionary:
	var path := resource.resource_path
	var unedited := _read(path) if _is_edited(resource) else resource
	return { "id": resource.get_instance_id(), "digest": Paths.revision_of(path), "modified": 0, "content": Stored.own_revision(unedited) if unedited else "" }


## Returns a copy of what the file holds, or null.
static func _read(path: String) -> Resource:
	var loaded: Array[Resource] = []
	Refusal.errors_of(func() -> void: loaded.append(ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)))
	return loaded[0]


## A file's time counts whole seconds, so it stands for the content only once that second is over.
static func _has_changed(path: String, was: Dictionary) -> bool:
	var modified := FileAccess.get_modified_time(path)
	var is_settled := modified + 2 < Time.get_unix_time_from_system()
	if modified != was.modified and Paths.revision_of(path) != was.digest:
		return true
	was.modified = modified if is_settled else 0
	return false


## The engine also says so of what has been set to the value that it had.
static func _is_edited(resource: Resource) -> bool:
	return resource.resource_path in Stored.unsaved() or EditorInterface.has_method(&"is_object_edited") \
			and _parts(resource, resource.resource_path, {}).values().any(Callable(EditorInterface, &"is_object_edited"))


## Returns false if that would lose edits, or the file does not load.
static func _reload(resource: Resource, was: Dictionary) -> bool:
	var path := resource.resource_path
	var copy := _read(path)
	if copy == null or copy.get_class() != resource.get_class():
		return false
	var content := Stored.own_revision(resource)
	if content != Stored.own_revision(copy):
		if content != was.content and _is_edited(resource):
			return false
		ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
		var fresh := _parts(copy, path, {})
		for name: String in fresh:
			if ResourceLoader.has_cached(path + name):
				_reset(load(path + name), fresh[name])
	Stored.mark_saved(path)
	for part: Resource in _parts(resource, path, {}).values() if EditorInterface.has_method(&"set_object_edited") else []:
		EditorInterface.call(&"set_object_edited", part, false)
	return true


## Replacing leaves a property as it was if the file no longer names it.
static func _reset(part: Resource, fresh: Resource) -> void:
	var now := Stored.of(part)
	var wanted := Stored.of(fresh)
	for name: String in wanted:
		if not _parts(wanted[name], "", {}).is_empty():
			wanted[name] = now.get(name)
	Stored.restore(part, wanted, now)


## Finds the resources of one file in a value, or with "" of any, by what follows the file in their paths.
static func _parts(value: Variant, file: String, found: Dictionary) -> Dictionary:
	if value is Array or value is Dictionary:
		for item: Variant in value.values() if value is Dictionary else value:
			_parts(item, file, found)
	elif is_instance_valid(value) and value is Resource and file in ["", Paths.file_of(value)]:
		var name: String = value.resource_path.trim_prefix(file)
		if not found.has(name):
			found[name] = value
			_parts(Stored.of(value) if file else null, file, found)
	return found
