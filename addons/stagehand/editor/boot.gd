extends SceneTree
## The main loop of a launched editor.
##
## This file is compiled under the project's own warning settings, so it must not
## raise any warning that a project can turn into an error.

var _agent: GDScript


func _init() -> void:
	var here: Script = get_script()
	var starter: GDScript = load(here.resource_path.get_base_dir().path_join("starter.gd"))
	var config: Dictionary = Marshalls.base64_to_variant(OS.get_environment("STAGEHAND_AGENT"))
	_agent = starter.call(&"load_agent", "%s/agent" % config["home"])
	_agent.call(&"dial", self)


func _initialize() -> void:
	_agent.call(&"settle_in")


func _finalize() -> void:
	_agent.call(&"stop")
