extends RefCounted
## Operations on the files in the game's folder of recordings, which may be on another machine than Go.

const FOLDER := "user://stagehand_recordings/"
const DRAFT := ".draft"

## Go checks names too, and words what is wrong with one.
static var _fitting := RegEx.create_from_string(r"^(?!.*(?:^|/)\.\.?(?:/|\z))[\w.-]+(?:/[\w.-]+)*\z")


static func read(args: Dictionary) -> Dictionary:
	if not _fitting.search(args.name):
		return _failure(ERR_FILE_BAD_PATH)
	var file := FileAccess.open(FOLDER + args.name, FileAccess.READ)
	if file == null:
		return _failure(FileAccess.get_open_error())
	if file.get_length() > args.most:
		return { "code": "file_error", "detail": "it is above the limit of %d MiB" % (args.most >> 20) }
	return { "code": "ok", "value": file.get_buffer(file.get_length()) }


## Writes a part of a draft, which then does what "then" says: "wait", "replace" or "vanish".
static func write(args: Dictionary) -> Dictionary:
	var path: String = FOLDER + args.name
	if not _fitting.search(args.name) or DirAccess.dir_exists_absolute(path):
		return _failure(ERR_FILE_BAD_PATH)
	# The engine logs an error for a folder that it cannot make.
	var folder := FOLDER
	for name: String in Array(args.name.split("/")).slice(0, -1):
		folder = folder.path_join(name)
		if FileAccess.file_exists(folder):
			return _failure(ERR_FILE_BAD_PATH)
	DirAccess.make_dir_recursive_absolute(folder)
	var file := FileAccess.open(path + DRAFT, FileAccess.WRITE if args.offset == 0 else FileAccess.READ_WRITE)
	if file == null:
		return _failure(FileAccess.get_open_error())
	file.seek(args.offset)
	file.store_buffer(args.data)
	file.flush()
	var error := OK if file.get_length() == args.offset + args.data.size() else ERR_FILE_CANT_WRITE
	file.close()
	if error == OK and args.then == "replace":
		error = DirAccess.rename_absolute(path + DRAFT, path)
	if error != OK or args.then == "vanish":
		DirAccess.remove_absolute(path + DRAFT)
	return { "code": "ok" } if error == OK else _failure(error)


static func _failure(error: Error) -> Dictionary:
	return { "code": "file_error", "detail": error_string(error).to_lower() }
