extends SceneTree
## The main loop of a launched game: an ordinary scene tree with the agent beside it.
##
## This file is compiled under the project's own warning settings, so it must not
## raise any warning that a project can turn into an error.

var _agent: GDScript


func _init() -> void:
	var here: Script = get_script()
	var loader: GDScript = load(here.resource_path.get_base_dir().path_join("core/loader.gd"))
	_agent = loader.call(&"module", "agent")
	_agent.call(&"start", self)


func _initialize() -> void:
	_agent.call(&"adopt_main_loop", self)


func _finalize() -> void:
	_agent.call(&"stop")


## If the first scene does not load, the engine ends without finalizing.
func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_agent.call(&"stop")
