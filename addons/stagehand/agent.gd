extends RefCounted
## Sets the agent up as the game starts, and takes it down after.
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

## The exit code of an attached game that cannot open its port.
const CANNOT_LISTEN := 70

static var _stopped := false


## Starts from the installed addon's autoload: in an attached game, or in a launched export.
static func join(tree: SceneTree) -> void:
	if not Loader.config.attached:
		start(tree)
	elif Server.start(tree):
		Engine.set_meta(&"stagehand_agent", true)
		# The token has been printed by now, so it stays out of the journal.
		Journal.start()
		Census.start(tree)
		Drawing.start(tree)
		Pointer.start(tree.root)
		Loader.module("feedback/control").start(tree)
		if Drawing.headless:
			tree.root.tree_entered.connect(_on_root_entered.bind(tree.root), CONNECT_ONE_SHOT)
	else:
		tree.quit(CANNOT_LISTEN)
		return
	tree.root.tree_exited.connect(stop)


static func start(tree: SceneTree) -> void:
	var config: Dictionary = Loader.config
	Engine.set_meta(&"stagehand_agent", true)
	if not OS.get_user_data_dir().begins_with(config.home):
		_refuse("user:// is not private: it is " + OS.get_user_data_dir())
	if not Server.start(tree) or not Lifeline.start():
		_refuse("cannot reach the test process")
	if config.held and not Server.await_release():
		_refuse("the test process is gone")
	Journal.start()
	for shim: String in config.shims:
		Loader.module("shims/" + shim)
	if config.counters > 0:
		Loader.module("shims/cover").start(config.counters, config.counts)
	if config.overlay != "" and not ProjectSettings.load_resource_pack(config.overlay):
		_refuse("cannot mount " + config.overlay)
	OS.low_processor_usage_mode_sleep_usec = 0
	if config.lockstep:
		# Otherwise a thread decides on which frame a path can be found.
		for part: String in ["map", "region"]:
			ProjectSettings.set_setting("navigation/world/%s_use_async_iterations" % part, false)
	Census.start(tree)
	Input.emulate_touch_from_mouse = Input.emulate_touch_from_mouse or config.touchscreen
	Drawing.start(tree)
	Pointer.start(tree.root)
	RandomShim.start(config.seed)
	tree.root.tree_entered.connect(_on_root_entered.bind(tree.root), CONNECT_ONE_SHOT)


## Gives the tree the project's own main loop script, now that the overlay is mounted.
static func adopt_main_loop(tree: SceneTree) -> void:
	var name: String = ProjectSettings.get_setting("application/run/main_loop_type")
	if name in ["", "SceneTree"]:
		return
	var script: Script = Loader.module("core/coercion").global_class(name)
	if script == null or script.get_instance_base_type() != &"SceneTree":
		_refuse("the main loop %s is not a script that extends SceneTree, so it has no nodes to test" % name)
	tree.root.tree_exited.connect(stop)
	tree.set_script(script)
	if tree.has_method(&"_initialize"):
		tree.call(&"_initialize")


static func stop() -> void:
	if _stopped:
		return
	_stopped = true
	if Loader.config.get("counters", 0) > 0:
		Loader.module("shims/cover").save()
	Server.stop()
	Drawing.stop()
	Journal.stop()
	Lifeline.stop()


static func _on_root_entered(root: Window) -> void:
	# Whatever was asked for, a headless window is 64x64 until now, and a project that starts
	# in fullscreen has the size of the screen.
	if root.size != Loader.config.size:
		if not Drawing.headless:
			root.mode = Window.MODE_WINDOWED
			root.position = Vector2i.ZERO
		root.size = Loader.config.size


static func _refuse(reason: String) -> void:
	printerr("Stagehand refuses: ", reason)
	OS.kill(OS.get_process_id())
