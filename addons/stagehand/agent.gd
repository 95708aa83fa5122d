extends RefCounted
## Sets the agent up before any of the game's code runs, and takes it down after.
##
## The agent adds no node to the tree, so pausing and scene changes do not reach it.

const Loader := preload("core/loader.gd")
const Census := preload("core/census.gd")
const Journal := preload("core/journal.gd")
const Lifeline := preload("core/lifeline.gd")
const Server := preload("core/server.gd")
const Drawing := preload("draw/drawing.gd")
const Pointer := preload("input/pointer.gd")
const RandomShim := preload("shims/random.gd")

static var _stopped := false


static func start(tree: SceneTree) -> void:
	var config: Dictionary = Loader.config
	if not OS.get_user_data_dir().begins_with(config.home):
		_refuse("user:// is not private: it is " + OS.get_user_data_dir())
	if not Server.start(tree) or not Lifeline.start():
		_refuse("cannot reach the test process")
	Journal.start()
	if config.overlay != "" and not ProjectSettings.load_resource_pack(config.overlay):
		_refuse("cannot mount " + config.overlay)
	for shim: String in config.shims:
		Loader.module("shims/" + shim)
	OS.low_processor_usage_mode_sleep_usec = 0
	Census.on_other = func(_node: Node) -> void: pass
	Census.start(tree)
	Input.emulate_touch_from_mouse = Input.emulate_touch_from_mouse or config.touchscreen
	Drawing.start(tree)
	Pointer.start(tree.root)
	RandomShim.start(config.seed)
	tree.root.tree_entered.connect(_on_root_entered.bind(tree.root), CONNECT_ONE_SHOT)


static func stop() -> void:
	if _stopped:
		return
	_stopped = true
	Server.stop()
	Drawing.stop()
	Journal.stop()
	Lifeline.stop()


static func _on_root_entered(root: Window) -> void:
	# A headless window is 64x64 until now, whatever was asked for.
	if Drawing.headless:
		root.size = Loader.config.size


static func _refuse(reason: String) -> void:
	printerr("Stagehand: ", reason)
	OS.kill(OS.get_process_id())
