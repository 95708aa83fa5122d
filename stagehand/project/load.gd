extends SceneTree
## Loads the files that a list names, with a mark in the output before each, and
## ends before any node of the game is ready.


func _initialize() -> void:
	var mark := OS.get_environment("CHECK_MARK")
	var kept: Array[Resource] = []
	for path: String in FileAccess.get_file_as_string(OS.get_environment("CHECK_LIST")).split("\n", false):
		printerr(mark)
		var resource := ResourceLoader.load(path)
		if resource == null:
			printerr("ERROR: it does not load")
		elif resource is Shader:
			resource.get_rid() # A shader is compiled when it is first used.
		kept.append(resource)
	printerr(mark)
	OS.kill(OS.get_process_id())
