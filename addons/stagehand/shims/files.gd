extends RefCounted
## Keeps res:// a real folder for the game.
##
## Once the overlay is mounted, the engine treats res:// as a read-only archive with every
## hidden file in it. Handles that were opened before that still see the folder itself.

const SPARE_HANDLES := 64

static var _handles: Array[DirAccess] = []
static var _idle_count := 0
static var _has_own_pack := false
static var _mutex := Mutex.new()


## This has to run before the overlay is mounted.
static func _static_init() -> void:
	for i: int in SPARE_HANDLES:
		_handles.append(DirAccess.open("res://"))
	_idle_count = _references(0)


static func open(path: String) -> DirAccess:
	# This one also sets what get_open_error() says.
	var dir := DirAccess.open(_real(path))
	_mutex.lock()
	for i: int in SPARE_HANDLES if dir and _is_resource(path) else 0:
		if _references(i) == _idle_count:
			dir = _handles[i]
			dir.list_dir_end()
			dir.include_hidden = false
			dir.include_navigational = false
			dir.change_dir(path)
			break
	_mutex.unlock()
	return dir


static func get_files_at(path: String) -> PackedStringArray:
	return DirAccess.get_files_at(_real(path))


static func get_directories_at(path: String) -> PackedStringArray:
	return DirAccess.get_directories_at(_real(path))


static func dir_exists_absolute(path: String) -> bool:
	return DirAccess.dir_exists_absolute(_real(path))


static func make_dir_absolute(path: String) -> Error:
	return DirAccess.make_dir_absolute(_real(path))


static func make_dir_recursive_absolute(path: String) -> Error:
	return DirAccess.make_dir_recursive_absolute(_real(path))


static func remove_absolute(path: String) -> Error:
	return DirAccess.remove_absolute(_real(path))


static func rename_absolute(from: String, to: String) -> Error:
	return DirAccess.rename_absolute(_real(from), _real(to))


static func copy_absolute(from: String, to: String, chmod_flags: int = -1) -> Error:
	return DirAccess.copy_absolute(_real(from), _real(to), chmod_flags)


static func file_exists(path: String) -> bool:
	return FileAccess.file_exists(_real(path))


static func get_modified_time(path: String) -> int:
	return FileAccess.get_modified_time(_real(path))


static func _references(i: int) -> int:
	return _handles[i].get_reference_count()


## A game that mounts packs of its own gets the archive, as it would without the agent.
static func load_resource_pack(pack: String, replace_files: bool = true, offset: int = 0) -> bool:
	var mounted := ProjectSettings.load_resource_pack(pack, replace_files, offset)
	_has_own_pack = _has_own_pack or mounted
	return mounted


static func _is_resource(path: String) -> bool:
	return path.begins_with("res://") and not _has_own_pack


static func _real(path: String) -> String:
	return ProjectSettings.globalize_path(path) if _is_resource(path) else path
