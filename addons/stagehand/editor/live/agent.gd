extends RefCounted
## Sets the agent up in an editor, and takes it down after.

const Loader := preload("../../core/loader.gd")
const Clock := preload("../../core/clock.gd")
const Journal := preload("../../core/journal.gd")
const Lifeline := preload("../../core/lifeline.gd")
const Server := preload("../../core/server.gd")
const Drawing := preload("../../draw/drawing.gd")
const Pointer := preload("../../input/pointer.gd")
const Presence := preload("../presence.gd")
const Disk := preload("disk.gd")

## The settings of a launched editor, which are its own.
const SETTINGS := {
	"interface/editor/unfocused_low_processor_mode_sleep_usec": 6900,
	"text_editor/behavior/files/restore_scripts_on_load": false,
	"text_editor/behavior/files/open_dominant_script_on_scene_change": false,
	"editors/shader_editor/behavior/files/restore_shaders_on_load": false,
	"network/connection/network_mode": 0,
}

## In a person's editor the plugin makes it, from another copy of presence.gd, so it cannot have that type.
static var presence: RefCounted
## False until a launched editor has scanned the project and loaded its plugins.
static var has_loaded := true
static var _is_running := false
static var _was_started := false
static var _allows_code := Callable()


## Starts in an editor that Go has launched, before it has loaded anything of the project's.
static func dial(tree: SceneTree) -> void:
	Engine.set_meta(&"stagehand_agent", true)
	has_loaded = false
	if not Server.start(tree) or not Lifeline.start():
		printerr("Stagehand refuses: cannot reach the test process")
		OS.kill(OS.get_process_id())
	_start(tree)
	tree.root.tree_entered.connect(_settle_in.bind(tree.root), CONNECT_ONE_SHOT)
	tree.root.tree_exited.connect(stop)


## Starts in a person's editor. Returns whether clients can find it.
static func listen(own: RefCounted, allows_code: Callable) -> bool:
	var tree := Engine.get_main_loop() as SceneTree
	presence = own
	_allows_code = allows_code
	Clock.is_quitting = false
	if not Server.start(tree):
		return false
	_start(tree)
	Disk.watch(true)
	_follow_preferences()
	Clock.each_frame.append(_follow_preferences)
	if not presence.announce(Loader.config.door):
		stop()
	return _is_running


static func stop() -> void:
	if not _is_running:
		return
	_is_running = false
	Clock.is_quitting = true
	Server.stop()
	Journal.stop()
	Lifeline.stop()
	if Loader.was_launched():
		presence.leave()
	else:
		Disk.watch(false)
	presence = null
	_allows_code = Callable()


static func _start(tree: SceneTree) -> void:
	_is_running = true
	Journal.start()
	if not _was_started:
		_was_started = true
		Drawing.start(tree)
		Pointer.start(tree.root)


## The editor exists by now, and has not yet loaded the project.
static func _settle_in(root: Window) -> void:
	for name: String in SETTINGS:
		EditorInterface.get_editor_settings().set_setting(name, SETTINGS[name])
	presence = Presence.new()
	Disk.watch(true)
	EditorInterface.get_resource_filesystem().sources_changed.connect(_on_scanned, CONNECT_ONE_SHOT)
	EditorInterface.get_base_control().tree_exiting.connect(EditorInterface.stop_playing_scene)
	root.mode = Window.MODE_WINDOWED
	root.size = Loader.config.size


static func _on_scanned(_has_changes: bool) -> void:
	has_loaded = true


static func _follow_preferences() -> void:
	Loader.config.unsafe = _allows_code.call()
