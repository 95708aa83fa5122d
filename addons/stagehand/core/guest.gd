extends "client.gd"
## A client of an attached game. It may be one of several, of another version, and gone at any time.

const Holds := preload("../input/holds.gd")
const Pointer := preload("../input/pointer.gd")

## The operations that move the pointer.
const POINTING: Array[String] = ["aim.aim", "windows.aim", "input.move", "input.move_by"]

static var _is_name := RegEx.create_from_string("^[a-z_]+\\.[a-z][a-z_0-9]*$")
## The client that is using the one pointer, until its operation ends.
static var _pointing: RefCounted

var replied_at := 0
## Whether it has been served since the last frame.
var had_turn := false
var _holds := Holds.new()
## The presses of the sequence that it is waiting for, if any.
var _sequence := {}


## It is greeted at once, as a frozen game has no next frame.
func _init(to: Link) -> void:
	super(to)
	_reply(var_to_bytes(Loader.module("ops/run").identify({})))


func let_go() -> void:
	super()
	_put_pointer_down()


func leave() -> void:
	super()
	_put_pointer_down()
	_holds.release(link.was_closed_cleanly())
	if _sequence:
		Loader.module("ops/schedule").cancel(_sequence)


func _find(name: String) -> Callable:
	var file: String = Loader.config.agent.path_join("ops/%s.gd" % name.get_slice(".", 0))
	if _is_name.search(name) == null or not ResourceLoader.exists(file) or not super(name).is_valid():
		return func(_args: Dictionary) -> Dictionary: return { "code": "no_operation", "detail": name }
	if name == "scene.change":
		return _change_scene.bind(super(name))
	if name in POINTING:
		return _point.bind(super(name))
	if name == "input.send":
		return super(name).bind(_holds.note)
	if name in ["schedule.pending", "schedule.cancel"]:
		_sequence = _arguments if name == "schedule.pending" else {}
	return super(name)


## A client that only waits for its target does not keep the pointer from the others.
func _point(args: Dictionary, operation: Callable) -> Dictionary:
	if _pointing and _pointing != self:
		return { "code": "pointer_busy" }
	if args.has("query") and Loader.module("ops/input").is_in_native_window(args.query):
		return { "code": "native_window" }
	var result: Dictionary = operation.call(args)
	_pointing = self if result.code in ["ok", "settling"] or Pointer.buttons != 0 and _pointing else null
	return result


func _put_pointer_down() -> void:
	if _pointing == self:
		_pointing = null
	if _pointing == null:
		Pointer.give_back()


func _change_scene(args: Dictionary, operation: Callable) -> Dictionary:
	var found: Dictionary = Loader.module("ops/run").find_scene(args)
	return operation.call({ "name": found.value }) if found.code == "ok" else found


## An editor holds a person's unsaved work.
func _quit(notify: bool) -> void:
	if Engine.is_editor_hint():
		_reply(var_to_bytes({ "code": "no_operation", "detail": "quit" }))
	else:
		super(notify)


## A client that has stopped reading must not stop the game.
func _send(message: PackedByteArray) -> void:
	link.post(message)
	replied_at = Time.get_ticks_usec()
