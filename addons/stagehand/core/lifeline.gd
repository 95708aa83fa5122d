extends RefCounted
## A thread that ends the game when the test process is gone, even if the game hangs.
##
## It also tells Go when the engine is busy with slow work of its own, so that
## compiling shaders or loading a large scene is not taken for an endless loop.

const Link := preload("link.gd")

const POLL_MSEC := 5
const POLLS_PER_REPORT := 50

## True while the main thread is inside the renderer.
static var drawing := false
static var _link := Link.new()
static var _thread := Thread.new()
static var _running := false


static func start() -> bool:
	_running = _link.open("lifeline", 1 << 10)
	return _running and _thread.start(_watch) == OK


static func stop() -> void:
	_running = false
	if _thread.is_started():
		_thread.wait_to_finish()


static func _watch() -> void:
	var most_resources := 0.0
	var polls := 0
	while _running:
		if not _link.is_open():
			OS.kill(OS.get_process_id())
		polls += 1
		if polls % POLLS_PER_REPORT == 0:
			var resources := Performance.get_monitor(Performance.OBJECT_RESOURCE_COUNT)
			if drawing or resources > most_resources:
				_link.send([1])
			most_resources = maxf(most_resources, resources)
		OS.delay_msec(POLL_MSEC)
