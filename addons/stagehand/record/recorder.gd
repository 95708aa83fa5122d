extends RefCounted
## Collects the input that reaches the game and, in lockstep, what becomes of its state.

const Clock := preload("../core/clock.gd")
const OwnEvents := preload("../shims/events.gd")
const Events := preload("events.gd")
const Observer := preload("observer.gd")
const Person := preload("person.gd")

var person: Person
var _root := (Engine.get_main_loop() as SceneTree).root
var _observer: Observer
var _spill: FileAccess
var _events: Array[Dictionary] = []
## The notes of each frame that has any, and the digest of every frame.
var _notes := {}
var _digests: PackedInt32Array = []
var _frames := 0
var _began := Time.get_ticks_usec()
## The engine's number for the last frame that ended, and whether the next has yet to begin.
var _ended := Engine.get_process_frames()
var _is_between := true
## Each is a signal and what has been connected to it.
var _connections: Array[Array] = []


## With [param spill], a person plays. That file then has the events that have not been taken
## yet, in case one of them crashes the game.
func _init(ignored: Array, spill: String) -> void:
	var tree := _root.get_tree()
	_connections = [
		[_root.window_input, _on_input], [_root.size_changed, _on_resized], [Input.joy_connection_changed, _on_pad],
		[tree.physics_frame, _on_frame_began], [tree.process_frame, _on_frame_began], [tree.node_added, _on_node],
	]
	for connection: Array in _connections:
		connection[0].connect(connection[1])
	_root.find_children("*", "ScrollBar", true, false).map(_on_node)
	OwnEvents.track(true)
	# The list is called from its end.
	Clock.each_frame.push_front(_end_frame)
	if Clock.lockstep:
		_observer = Observer.new(ignored)
		_notes[0] = _observer.notes
	if spill:
		_spill = FileAccess.open(spill, FileAccess.WRITE)
		person = Person.new()
		person.marked.connect(_add)


func stop() -> void:
	for connection: Array in _connections:
		connection[0].disconnect(connection[1])
	OwnEvents.track(false)
	Clock.each_frame.erase(_end_frame)
	if person:
		person.stop()
	if _observer:
		_observer.finish()
		_observer.stop()
		_notes[_frames] = _observer.notes


## Hands over what has been collected since the last call.
func take() -> Dictionary:
	var taken := { "events": _events, "notes": _notes, "digests": _digests, "frames": _frames, "duration_ms": _milliseconds() }
	_events = []
	_notes = {}
	_digests = []
	return taken


func _milliseconds() -> int:
	return roundi(_frames * 1000.0 / Clock.FRAME_RATE if Clock.lockstep else (Time.get_ticks_usec() - _began) / 1000.0)


func _add(entry: Dictionary) -> void:
	if entry:
		entry.t_ms = _milliseconds()
		if Clock.lockstep:
			entry.frame = _frames + 1
		_events.append(entry)
		if _spill:
			_spill.resize(0)
			_spill.seek(0)
			_spill.store_buffer(var_to_bytes(_events))
			_spill.flush()


func _end_frame() -> void:
	_frames += 1
	_ended = Engine.get_process_frames()
	_is_between = true
	if _observer:
		_observer.expect_frame()
		_digests.append(_observer.digest)
		if _observer.notes:
			_notes[_frames] = _observer.notes


func _on_frame_began() -> void:
	if _is_between and person:
		_add(person.pointer_entry())
	_is_between = false


## Whether the game stands still, so that what happens is the doing of a request.
func _is_serving() -> bool:
	return Engine.get_process_frames() == _ended


func _on_input(event: InputEvent) -> void:
	if OwnEvents.claim(event):
		return
	var entry := Events.entry_for(event)
	if entry and _is_serving():
		entry.at_once = true
	_add(entry)


func _on_resized() -> void:
	if _is_between:
		_add({ "type": "resize", "size": _root.size })


func _on_pad(device: int, connected: bool) -> void:
	_add({ "type": "joypad_connection", "device": device, "connected": connected })


func _on_node(node: Node) -> void:
	if node is ScrollBar and not node.value_changed.is_connected(_on_scrolled.bind(node)):
		node.value_changed.connect(_on_scrolled.bind(node))


## An action scrolls its target into view without any input.
func _on_scrolled(value: float, bar: ScrollBar) -> void:
	if _is_serving():
		_add({ "type": "scroll", "node": Events.address_of(bar), "value": value })
