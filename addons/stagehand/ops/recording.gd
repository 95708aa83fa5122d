extends RefCounted
## Operations that make a recording. Go writes its file.

const Clock := preload("../core/clock.gd")
const Recorder := preload("../record/recorder.gd")

static var _recorder: Recorder
## What Go gave at the start. It is kept here, since another client may stop the recording.
static var _label := {}


static func start(args: Dictionary) -> Dictionary:
	if _recorder:
		return { "code": "recording" }
	_label = args.label.merged(circumstances({}).value, true)
	_recorder = Recorder.new(args.label.ignore, args.spill)
	return { "code": "ok", "value": _label }


static func is_idle(_args: Dictionary) -> Dictionary:
	return { "code": "recording" if _recorder else "ok" }


## Reports what a recording that began now would say of its start.
static func circumstances(_args: Dictionary) -> Dictionary:
	var tree := Engine.get_main_loop() as SceneTree
	var view := tree.root.get_final_transform()
	return { "code": "ok", "value": {
		"start_scene": tree.current_scene.scene_file_path if tree.current_scene else "", "start_frame": Clock.frame,
		"engine_version": Engine.get_version_info().string, "platform": "%s %s" % [OS.get_name(), Engine.get_architecture_name()],
		"lockstep": Clock.lockstep, "view": [view.x.x, view.y.y, view.origin.x, view.origin.y],
	} }


## Reports what is new, and whether the person who plays has finished.
static func take(_args: Dictionary) -> Dictionary:
	return { "code": "ok", "value": _recorder.take().merged({ "finished": _recorder.person.has_finished }) }


static func stop(_args: Dictionary) -> Dictionary:
	if _recorder == null:
		return { "code": "not_recording" }
	var recorder := _recorder
	_recorder = null
	recorder.stop()
	return { "code": "ok", "value": recorder.take().merged({ "label": _label }) }
