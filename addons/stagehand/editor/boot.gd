@tool
extends RefCounted
## Starts the agent in a launched editor, whose private settings refer to this script.
##
## The editor loads those before anything of the project's. With --script it would get a second
## scene tree, and the engine's own code would go on using the first.
##
## This file is compiled under the project's own warning settings, so it must not
## raise any warning that a project can turn into an error.

const Starter: GDScript = preload("starter.gd")


static func _static_init() -> void:
	if Engine.is_editor_hint() and OS.has_environment("STAGEHAND_AGENT"):
		var config: Dictionary = Marshalls.base64_to_variant(OS.get_environment("STAGEHAND_AGENT"))
		var agent: GDScript = Starter.call(&"load_agent", "%s/agent" % config["home"])
		agent.call(&"dial", Engine.get_main_loop())
