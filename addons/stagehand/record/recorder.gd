extends RefCounted
## Collects the input that reaches the game and, in lockstep, what becomes of its state.

const Client := preload("../core/client.gd")
const Clock := preload("../core/clock.gd")
const OwnEvents := preload("../shims/events.gd")
const Events := preload("events.gd")
const Observer := preload("observer.gd")
const Person := preload("person.gd")

## The operations that can change the game without any input, each with the argument that makes it do so.
const NOT_INPUT := {
	"properties.write": "", "code.call_method": "", "code.evaluate": "", "scene.change": "", "outside.date": "date",
	"outside.clipboard": "text", "windows.raise": "", "windows.close_game": "", "widgets.plain_typing": "",
}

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
## Whether the input of the next frame has begun to arrive.
var _has_input := false
## The first of those that was asked for.
var _not_input := ""
## The first tab that each TabBar showed when the last frame ended.
var _tab_offsets := {}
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
	_root.find_children("*", "Control", true, false).map(_on_node)
	Client.on_request = _on_request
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
	Client.on_request = Callable()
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
	var taken := { "events": _events, "notes": _notes, "digests": _digests, "frames": _frames, "duration_ms": _milliseconds(), "not_input": _not_input }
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
	_look_at_tabs(false)
	if _observer:
		_observer.expect_frame()
		_digests.append(_observer.digest)
		if _observer.notes:
			_notes[_frames] = _observer.notes


func _on_frame_began() -> void:
	if _is_between and person:
		_add(person.pointer_entry())
	if _is_between and not _has_input:
		_look_at_tabs(true)
	_is_between = false
	_has_input = false


func _on_request(name: String, arguments: Dictionary) -> void:
	if _not_input == "" and NOT_INPUT.has(name) and (NOT_INPUT[name] == "" or arguments.has(NOT_INPUT[name])):
		_not_input = name


## Whether the game stands still, so that what happens is the doing of a request.
func _is_serving() -> bool:
	return Engine.get_process_frames() == _ended


func _on_input(event: InputEvent) -> void:
	if not _has_input:
		_look_at_tabs(true)
	_has_input = not _is_serving()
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


## An action scrolls its target into view, and has a field begin to edit, without any input.
func _on_node(node: Node) -> void:
	if node is ScrollBar and not node.value_changed.is_connected(_on_scrolled.bind(node)):
		node.value_changed.connect(_on_scrolled.bind(node))
	elif node is LineEdit and node.has_signal(&"editing_toggled") and not node.is_connected(&"editing_toggled", _on_editing.bind(node)):
		node.connect(&"editing_toggled", _on_editing.bind(node))
	elif node is TabBar:
		_tab_offsets[node] = node.get_tab_offset()


func _on_scrolled(value: float, bar: ScrollBar) -> void:
	if _is_serving():
		_add({ "type": "scroll", "node": Events.address_of(bar), "value": value })


func _on_editing(is_on: bool, field: LineEdit) -> void:
	if is_on and _is_serving():
		_add({ "type": "edit", "node": Events.address_of(field) })


## A TabBar has no signal for its scrolling.
func _look_at_tabs(is_news: bool) -> void:
	for bar: Variant in _tab_offsets.keys():
		if not is_instance_valid(bar) or not bar.is_inside_tree():
			_tab_offsets.erase(bar)
		elif bar.get_tab_offset() != _tab_offsets[bar]:
			_tab_offsets[bar] = bar.get_tab_offset()
			if is_news:
				_add({ "type": "scroll", "node": Events.address_of(bar), "value": bar.get_tab_offset() })
