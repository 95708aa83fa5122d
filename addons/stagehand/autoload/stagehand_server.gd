extends Node
## The autoload of the installed addon. It does nothing, and loads nothing, unless the game is
## started with STAGEHAND_ENABLED=1 or --stagehand.
##
## This file is compiled under the project's own warning settings, so it must not
## raise any warning that a project can turn into an error.


func _init() -> void:
	# A game that was launched from its project has an agent already.
	if Engine.has_meta(&"stagehand_agent") or Engine.is_editor_hint() or not _is_asked_for():
		return
	if not OS.is_debug_build() and OS.get_environment("STAGEHAND_ALLOW_RELEASE") != "1":
		printerr("Stagehand: Not enabled: a release export also needs STAGEHAND_ALLOW_RELEASE=1")
		return
	# An export that is launched uses the launcher's agent, so that their versions match.
	var folder: String = OS.get_environment("STAGEHAND_AGENT_DIR")
	if folder.is_empty():
		folder = "res://addons/stagehand"
	var loader: GDScript = load(folder.path_join("core/loader.gd"))
	var agent: GDScript = loader.call(&"module", "agent")
	agent.call(&"join", Engine.get_main_loop())


## Says that the game is ready to be played. It is safe to call in any build.
func mark_ready() -> void:
	Engine.set_meta(&"stagehand_ready", true)


func _is_asked_for() -> bool:
	return OS.get_environment("STAGEHAND_ENABLED") == "1" or (OS.get_cmdline_args() + OS.get_cmdline_user_args()).has("--stagehand")
