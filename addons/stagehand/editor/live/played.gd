extends SceneTree
## The main loop of a game that a launched editor plays on Linux. The engine gives the game a
## session of its own, so nothing else would end it if the editor were killed.
##
## This file is compiled under the project's own warning settings, so it must not
## raise any warning that a project can turn into an error.

var _thread: Thread = Thread.new()
var _is_running: bool = true


func _init() -> void:
	_is_running = _thread.start(_watch.bind("/proc/" + OS.get_environment("STAGEHAND_EDITOR_PID"))) == OK


func _finalize() -> void:
	_is_running = false
	var _result: Variant = _thread.wait_to_finish()


## It has a thread, as the game may be stopped in the debugger.
func _watch(editor: String) -> void:
	while _is_running:
		OS.delay_msec(50)
		if not DirAccess.dir_exists_absolute(editor):
			_is_running = OS.kill(OS.get_process_id()) != OK
