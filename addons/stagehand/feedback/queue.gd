@tool
extends RefCounted
## Adds to the folder of notes that people leave for the agent. docs/feedback.md has the format.

const FORMAT: int = 1
const MAX_NOTE: int = 4000
## A picture is scaled down to fit a square of this size.
const MAX_SIDE: int = 1920


## Godot neither imports nor exports a hidden folder. An exported game cannot write to res://.
static func folder() -> String:
	return ProjectSettings.globalize_path("res://.stagehand/feedback" if OS.has_feature("editor") else "user://.stagehand/feedback")


## Whether the folder is reached through a link, which could lead anywhere.
static func is_linked() -> bool:
	var access := DirAccess.open(folder().get_base_dir().get_base_dir())
	return access != null and (access.is_link(folder()) or access.is_link(folder().get_base_dir()))


## Returns what was last drawn in a viewport, or null where nothing is drawn.
static func picture_of(viewport: Viewport) -> Image:
	var picture: Image = null if DisplayServer.get_name() == "headless" else viewport.get_texture().get_image()
	if picture == null or picture.is_empty():
		return null
	var is_linear: bool = picture.get_format() in [Image.FORMAT_RGBH, Image.FORMAT_RGBAH]
	picture.convert(Image.FORMAT_RGB8)
	if is_linear and picture.has_method(&"linear_to_srgb"):
		picture.call(&"linear_to_srgb")
	var scale: float = float(MAX_SIDE) / maxi(picture.get_width(), picture.get_height())
	if scale < 1.0:
		picture.resize(maxi(1, roundi(picture.get_width() * scale)), maxi(1, roundi(picture.get_height() * scale)), Image.INTERPOLATE_LANCZOS)
	return picture


## Returns "", or else why the note was not queued.
static func add(note: String, picture: Image, source: String, scene: Node) -> String:
	if note.length() > MAX_NOTE:
		return "The note has %d characters, and the most is %d." % [note.length(), MAX_NOTE]
	if is_linked():
		return "%s is reached through a link. Put a real folder in its place." % folder()
	var now: float = Time.get_unix_time_from_system()
	var time: String = Time.get_datetime_string_from_unix_time(int(now))
	# Ids sort by time. The game's own random numbers are left alone.
	var id: String = "%s-%03d%s" % [
		time.replace("-", "").replace(":", "").replace("T", "-"), int(fmod(now, 1.0) * 1000.0), Crypto.new().generate_random_bytes(2).hex_encode(),
	]
	var text: String = JSON.stringify({
		"format": FORMAT, "time": time + "Z", "source": source, "scene": scene.scene_file_path if scene != null else "",
		# Godot would write control characters as invalid JSON.
		"note": RegEx.create_from_string("[\\x01-\\x08\\x0b-\\x1f]").sub(note, "", true).strip_edges(),
	}, "\t")
	var error: Error = DirAccess.make_dir_recursive_absolute(folder())
	# The note comes last, and whole, since it is what makes the item exist.
	for file: Array in [[".gitignore", "*\n".to_utf8_buffer()], [id + ".png", picture.save_png_to_buffer() if picture != null else null], [id + ".json", text.to_utf8_buffer()]]:
		if error == OK and file[1] != null:
			error = _write(folder().path_join(file[0]), file[1])
	return "" if error == OK else "Cannot write to %s: %s." % [folder(), error_string(error)]


static func _write(path: String, data: PackedByteArray) -> Error:
	var draft: String = "%s.%d.tmp" % [path, OS.get_process_id()]
	var file := FileAccess.open(draft, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	file.store_buffer(data)
	file.close()
	if FileAccess.get_file_as_bytes(draft).size() != data.size():
		DirAccess.remove_absolute(draft)
		return ERR_FILE_CANT_WRITE
	return DirAccess.rename_absolute(draft, path)
