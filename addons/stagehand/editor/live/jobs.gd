extends RefCounted
## Runs the editor's operations, one at a time.
##
## Requests are served from the queue of deferred calls, where the editor cannot save or load:
## its progress dialog runs frames of its own. So a job starts with the next frame, and Go
## waits on [method outcome].

const Loader := preload("../../core/loader.gd")
const Client := preload("../../core/client.gd")
const Values := preload("../../core/values.gd")
const Agent := preload("agent.gd")
const Disk := preload("disk.gd")
const Refusal := preload("refusal.gd")
const Scripts := preload("scripts.gd")

const MODULES: Array[String] = ["assets", "classes", "code", "edits", "history", "play", "reads", "scenes"]
## A job that nobody has asked after for this many frames no longer keeps the others waiting.
const PATIENCE := 30

static var _current := {}
static var _progress: Array[Node] = []


static func begin(args: Dictionary) -> Dictionary:
	var module: String = args.job.get_slice(".", 0)
	var work := Callable(Loader.module("editor/live/" + module), args.job.get_slice(".", 1)) if module in MODULES else Callable()
	if not work.is_valid():
		return { "code": "no_operation", "detail": args.job }
	Client.memory.job = { "work": work.bind(args.args), "has_started": false }
	return { "code": "ok" }


## It has no value until the job has ended. A job starts only while its client waits for it,
## so one that was given up on never does.
static func outcome() -> Dictionary:
	var job: Dictionary = Client.memory.job
	job.asked_on = Engine.get_process_frames()
	if job.has("result"):
		return { "code": "ok", "value": job.result }
	if not job.has_started and (_current.is_empty() or job.asked_on - _current.asked_on > PATIENCE):
		_current = job
		(Engine.get_main_loop() as SceneTree).process_frame.connect(_run.bind(job), CONNECT_ONE_SHOT)
	return { "code": "ok" }


static func _run(job: Dictionary) -> void:
	if not _is_busy():
		job.has_started = true
		Refusal.first = {}
		Scripts.refresh()
		Disk.refresh()
		var value: Variant = await job.work.call()
		Disk.refresh() # It notes what the job has loaded.
		job.result = Refusal.first if Refusal.first else Values.result(value) if value != null else { "code": "internal" }
		if Agent.presence:
			Agent.presence.update()
	if is_same(_current, job):
		_current = {}


static func _is_busy() -> bool:
	if _progress.is_empty():
		_progress = (Engine.get_main_loop() as SceneTree).root.find_children("*", "ProgressDialog", true, false)
	return not Agent.has_loaded or EditorInterface.get_resource_filesystem().is_scanning() \
			or _progress.any(func(dialog: Node) -> bool: return dialog.get(&"visible"))
