extends RefCounted
## Waits for the pipelines that the renderer compiles in the background.
##
## Until one is ready the renderer draws with a general one, whose pixels can differ. So a
## picture would depend on how fast the machine compiles.

const SPECIALIZATIONS := 38
## A game's own task may keep a worker for ever.
const PATIENCE_MSEC := 5000

static var _awaited := 0.0
static var _arrived := 0
static var _mutex := Mutex.new()


## Returns whether any had been started since the last call. Godot 4.3 starts none.
static func finish() -> bool:
	var started := Performance.get_monitor(SPECIALIZATIONS as Performance.Monitor) if Engine.get_version_info().hex >= 0x040400 else 0.0
	if started == _awaited:
		return false
	_awaited = started
	# Tasks are taken in order, so once every worker has one of these, the earlier ones are done.
	var workers: int = ProjectSettings.get_setting("threading/worker_pool/max_threads", -1)
	workers = workers if workers > 0 else OS.get_processor_count()
	_arrived = 0
	var meet := _meet.bind(workers, Time.get_ticks_msec() + PATIENCE_MSEC)
	for task: int in range(workers).map(func(_i: int) -> int: return WorkerThreadPool.add_task(meet, true)):
		WorkerThreadPool.wait_for_task_completion(task)
	return true


static func _meet(workers: int, deadline: int) -> void:
	_mutex.lock()
	_arrived += 1
	_mutex.unlock()
	while _arrived < workers and Time.get_ticks_msec() < deadline:
		OS.delay_usec(200)
