extends RefCounted
## Operations on the files of the feedback queue. Go knows what is in them.

const Queue := preload("../feedback/queue.gd")

static var _file_name := RegEx.create_from_string("\\A[0-9]{8}-[0-9]{6}-[0-9a-f]{7}\\.(json|png|handled)\\z")


static func names(_args: Dictionary) -> Dictionary:
	var folder := _open()
	return { "code": "ok", "value": Array(folder.get_files()) if folder else [] }


## Reads one byte past the limit, so that Go can tell a file that is too large.
static func read(args: Dictionary) -> Dictionary:
	var file := _open_file(args.name, FileAccess.READ)
	return { "code": "ok", "value": file.get_buffer(mini(file.get_length(), args.limit + 1)) if file else null }


static func mark(args: Dictionary) -> Dictionary:
	return { "code": "ok", "value": _open_file(args.name, FileAccess.WRITE) != null }


static func remove(args: Dictionary) -> Dictionary:
	var folder := _open()
	return { "code": "ok", "value": folder != null and _file_name.search(args.name) != null and folder.remove(args.name) == OK }


static func _open() -> DirAccess:
	return DirAccess.open(Queue.folder()) if DirAccess.dir_exists_absolute(Queue.folder()) and not Queue.is_linked() else null


static func _open_file(name: String, mode: FileAccess.ModeFlags) -> FileAccess:
	var folder := _open()
	if folder == null or _file_name.search(name) == null or folder.is_link(name):
		return null
	return FileAccess.open(Queue.folder().path_join(name), mode)
