extends RefCounted
## Reloads the scripts that have changed on disk. The editor does so only when its window gets
## the focus, which it never does between a client's writing a script and using it.

const Paths := preload("paths.gd")


static func refresh() -> void:
	var open := EditorInterface.get_script_editor().get_open_scripts()
	var has_open_changed := false
	for path: String in Paths.files_in("res://"):
		# A plugin may be in the middle of its work.
		if Paths.extension_of(path) != "gd" or path.begins_with("res://addons/") or not ResourceLoader.has_cached(path) or not FileAccess.file_exists(path):
			continue
		var script: Script = load(path)
		var source := FileAccess.get_file_as_string(path)
		if script == null or script.source_code == source:
			continue
		if script in open:
			has_open_changed = true
		else:
			script.source_code = source
			script.reload(true)
			EditorInterface.get_resource_filesystem().update_file(path)
	# These may have a person's unsaved edits, which the script editor knows how to keep.
	if has_open_changed:
		EditorInterface.get_script_editor().notification(Node.NOTIFICATION_APPLICATION_FOCUS_IN)
