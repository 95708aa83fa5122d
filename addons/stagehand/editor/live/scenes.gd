extends RefCounted
## The jobs that open, make, save and close scenes.

const Assets := preload("assets.gd")
const Disk := preload("disk.gd")
const Nodes := preload("nodes.gd")
const Paths := preload("paths.gd")
const Reads := preload("reads.gd")
const Refusal := preload("refusal.gd")
const Stored := preload("stored.gd")
const Targets := preload("targets.gd")

## The editor takes a frame or two to change tabs, and opens nothing meanwhile.
const OPENING_FRAMES := 30

static var _tabs: TabBar


static func status(_args: Dictionary) -> Variant:
	var top := EditorInterface.get_edited_scene_root()
	return {
		"scene": top.scene_file_path if top else "", "unsaved": _unsaved() + Stored.unsaved(),
		"open_scenes": Array(EditorInterface.get_open_scenes()).filter(func(path: String) -> bool: return path != ""),
		"playing": EditorInterface.get_playing_scene() if EditorInterface.is_playing_scene() else "",
	}


static func open(args: Dictionary) -> Variant:
	var path := Paths.existing(args.path, Paths.SCENES)
	# The editor would ask a person about these.
	var is_new := path != "" and path not in EditorInterface.get_open_scenes()
	for needed: String in Paths.dependencies_of(path) if is_new else []:
		if not FileAccess.file_exists(needed):
			return Refusal.raise("missing_dependency", path, [needed])
	if is_new:
		Paths.load_resource(path)
	if Refusal.first:
		return null
	for i: int in OPENING_FRAMES:
		EditorInterface.open_scene_from_path(path)
		await (Engine.get_main_loop() as SceneTree).process_frame
		if status({}).scene == path:
			return Reads.stamp(".")
	return Refusal.raise("cannot_load", path)


static func create(args: Dictionary) -> Variant:
	var path := _unopened(args.path, args.overwrite)
	var top: Node = Targets.make(args.type, &"Node") if path and Nodes.is_free(args.name, null) else null
	if top == null:
		return null
	top.name = args.name
	var scene := PackedScene.new()
	scene.pack(top)
	top.free()
	var written: Variant = await Assets.write(scene, path, args.check)
	if args.check or Refusal.first:
		return written
	var opened: Variant = await open({ "path": path })
	return opened.merged({ "changed": true }) if opened else null


static func save(args: Dictionary) -> Variant:
	var top := Targets.root()
	if top == null:
		return null
	var path := Paths.resolve(args.path, Paths.SCENES) if args.path else top.scene_file_path
	if path.is_empty():
		return Refusal.raise("no_path")
	var is_own := path == top.scene_file_path
	if not is_own and _unopened(path, args.overwrite).is_empty():
		return null
	if FileAccess.file_exists(path) and FileAccess.open(path, FileAccess.READ_WRITE) == null:
		return Refusal.raise("cannot_write", path)
	var has_changed := is_own and Disk.has_scene_changed(path)
	if has_changed and not args.overwrite:
		return Refusal.raise("changed_on_disk", path)
	if Disk.clashes and not (is_own and args.overwrite):
		return Refusal.raise("changed_twice", Disk.clashes[0])
	if args.check:
		var replaces := has_changed or not Disk.clashes.is_empty() or not is_own and FileAccess.file_exists(path)
		return Reads.stamp(".").merged({ "path": Disk.clashes[0] if Disk.clashes and not has_changed else path, "replaces": replaces }, true)
	var with_it := Disk.edited()
	await Assets.make_folder(path)
	var saved := []
	var on_saved := func(file: String) -> void: saved.append(file)
	var editor := EditorInterface.get_base_control().get_parent()
	editor.connect(&"scene_saved", on_saved)
	# A preview needs a renderer, and frames of its own.
	EditorInterface.save_scene_as(path, false)
	editor.disconnect(&"scene_saved", on_saved)
	for file: String in with_it if saved else []:
		Disk.accept(file)
	return Reads.stamp(".").merged({ "changed": true }) if saved else Refusal.raise("cannot_write", path)


static func close(args: Dictionary) -> Variant:
	var top := Targets.root()
	if top == null:
		return null
	if not EditorInterface.has_method(&"close_scene"):
		return Refusal.raise("old_engine", "4.5")
	var is_unsaved := _is_unsaved(_tab_bar().current_tab)
	if is_unsaved and not args.discard:
		return Refusal.raise("unsaved", top.scene_file_path)
	var before := Reads.stamp(".").merged({ "replaces": is_unsaved })
	if not args.check:
		EditorInterface.call(&"close_scene")
		await (Engine.get_main_loop() as SceneTree).process_frame
	return before


static func _unopened(name: String, overwrite: bool) -> String:
	var path := Paths.writable(name, Paths.SCENES, overwrite)
	if path and path in EditorInterface.get_open_scenes():
		Refusal.raise("scene_is_open", path)
	return "" if Refusal.first else path


static func _unsaved() -> Array:
	var paths := EditorInterface.get_open_scenes()
	# Older engines leave a scene without a file out of that list.
	var is_aligned := paths.size() == _tab_bar().tab_count
	return range(_tab_bar().tab_count).filter(_is_unsaved).map(func(tab: int) -> String:
		return paths[tab] if is_aligned and paths[tab] else _tab_bar().get_tab_title(tab).trim_suffix("(*)"))


## Only its tab says so.
static func _is_unsaved(tab: int) -> bool:
	return _tab_bar().get_tab_title(tab).ends_with("(*)")


static func _tab_bar() -> TabBar:
	if _tabs == null:
		_tabs = EditorInterface.get_base_control().find_children("*", "EditorSceneTabs", true, false)[0].find_children("*", "TabBar", true, false)[0]
	return _tabs
