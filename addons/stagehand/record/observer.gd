extends RefCounted
## Follows the state of every node, and says after each frame what has changed.
##
## A recording and its replay each have one, so an unchanged game gives the same notes and
## the same digests in both.

const Readers := preload("readers.gd")
const Statics := preload("statics.gd")
const Subject := preload("subject.gd")
const Texts := preload("texts.gd")

## Nodes that have been changing are read on every frame, and this many of the others in turn.
const QUIET_PER_FRAME := 64
## A checkpoint reads everything. A large tree gets fewer, one frame for so many nodes.
const CHECKPOINT_FRAMES := 60
const NODES_PER_FRAME := 20
const GONE := "gone"

## The result of the latest look.
var notes := {}
var digest := 0
var was_checkpoint := false
var _tree := Engine.get_main_loop() as SceneTree
var _ignored: Array
var _statics := Statics.new(_tree.root, _is_ignored)
var _subjects := {}
var _by_key := {}
var _active: Array[Subject] = []
var _quiet: Array[Subject] = []
var _turn := 0
var _added: Array = []
var _removed := {}
var _is_stopped := false
var _frame := 0
var _next_checkpoint := 0


## [param ignored] holds patterns for "path:property".
func _init(ignored: Array) -> void:
	_ignored = ignored
	_added = [_tree.root] + _tree.root.find_children("*", "", true, false)
	_tree.node_added.connect(_on_added)
	_tree.node_removed.connect(_on_removed)
	_look(true)
	expect_frame()


func stop() -> void:
	_is_stopped = true
	_tree.node_added.disconnect(_on_added)
	_tree.node_removed.disconnect(_on_removed)
	Readers.forget()
	Texts.forget()


## Has the next frame looked at before it ends. How many deferred calls have run by its very
## end depends on what Go waits for, so this looks ahead of the server's first.
func expect_frame() -> void:
	_tree.create_timer(0.0, true, false, true).timeout.connect(_on_frame, CONNECT_DEFERRED)


## Adds a last checkpoint to the notes of the latest frame.
func finish() -> void:
	var earlier := notes
	var sum := digest
	_look(true)
	digest = sum
	for key: String in notes:
		earlier.get_or_add(key, {}).merge(notes[key], true)
	notes = earlier


## Lists where the latest notes are not the [param recorded] ones.
func differences(recorded: Dictionary) -> Array:
	var found := []
	for key: String in notes.merged(recorded):
		var got: Dictionary = notes.get(key, {})
		var want: Dictionary = recorded.get(key, {})
		for name: String in ["is"] if got.get("is") != want.get("is") else got.merged(want).keys():
			if got.get(name) != want.get(name):
				var subject: Subject = _statics if name in _statics.names else _by_key.get(key)
				var i := subject.names.find(name) if subject else -1
				found.append({
					"node": key, "property": name, "path": str(subject.node.get_path()) if subject else "",
					"got": got.get(name, subject.noted[i] if i >= 0 else null),
					"want": want.get(name, subject.before[i] if i >= 0 and not got.has("is") else null),
				})
	return found


## Lists the properties whose values the notes do not have at present.
func unnoted() -> Array:
	var found := []
	for subject: Subject in _active:
		for i: int in subject.names.size() if subject.node else 0:
			if subject.allowance[i] == 0:
				found.append({ "node": subject.key, "property": subject.names[i], "path": str(subject.node.get_path()), "got": Texts.of(subject.values[i]) })
	return found


func _on_frame() -> void:
	if not _is_stopped:
		_frame += 1
		_look(_frame >= _next_checkpoint)


func _look(is_checkpoint: bool) -> void:
	notes = {}
	Subject.notes = notes
	Subject.digest = 0
	Subject.frame = _frame
	if _removed or _added:
		_take_census()
	was_checkpoint = is_checkpoint
	if is_checkpoint:
		_checkpoint()
	else:
		for subject: Subject in _active:
			subject.reader.look(subject)
		_look_at_quiet()
	digest = (Subject.digest >> 16) & 0xffff


func _look_at_quiet() -> void:
	Subject.has_woken = false
	_turn = _turn + QUIET_PER_FRAME if _turn + QUIET_PER_FRAME < _quiet.size() else 0
	for subject: Subject in _quiet if _quiet.size() <= QUIET_PER_FRAME else _quiet.slice(_turn, _turn + QUIET_PER_FRAME):
		subject.reader.look(subject)
	if Subject.has_woken:
		_active.append_array(_quiet.filter(func(subject: Subject) -> bool: return subject.is_active))
		_quiet = _quiet.filter(func(subject: Subject) -> bool: return not subject.is_active)


func _checkpoint() -> void:
	_active.clear()
	_quiet.clear()
	for subject: Subject in _subjects.values():
		if subject.names:
			subject.checkpoint()
			(_active if subject.is_active else _quiet).append(subject)
			subject.is_active = subject.is_active and 0 in subject.allowance
	_statics.look_deep()
	_next_checkpoint = _frame + maxi(CHECKPOINT_FRAMES, floori(float(_subjects.size()) / NODES_PER_FRAME))


func _on_added(node: Node) -> void:
	Texts.meet(node)
	_added.append(node)


func _on_removed(node: Node) -> void:
	var subject: Subject = _subjects.get(node)
	if subject:
		subject.leave()
		_subjects.erase(node)
		_by_key.erase(subject.key)
		_removed[subject.key] = true


func _take_census() -> void:
	for key: String in _removed:
		if not _removed.has(key.get_base_dir()) and not _is_ignored("is", key):
			notes[key] = { "is": GONE }
	for node: Variant in _added:
		if is_instance_valid(node) and node.is_inside_tree() and not _subjects.has(node):
			_follow(node)
	_removed.clear()
	_added.clear()


func _follow(node: Node) -> void:
	var parent: Subject = _subjects.get(node.get_parent())
	if node != _tree.root and (parent == null or _is_internal(node)):
		return
	var name := str(node.name)
	var key := (parent.key if parent else "") + "/" + name
	if name.begins_with("@") or _by_key.has(key):
		# The engine's own numbers count every node that it has named, anywhere.
		parent.unnamed[node.get_class()] = parent.unnamed.get(node.get_class(), 0) + 1
		key = "%s/@%s@%d" % [parent.key, node.get_class(), parent.unnamed[node.get_class()]]
	if _is_ignored("is", key):
		return
	var subject := Readers.subject_for(node, key, _is_ignored.bind(key) if _ignored else Callable())
	_statics.meet(node.get_script() as GDScript)
	_subjects[node] = subject
	_by_key[key] = subject
	var noted := { "is": node.get_class() }
	notes[key] = noted
	subject.reader.look_first(subject)
	subject.reader.look_deep(subject)
	for i: int in subject.names.size():
		if Readers.is_usual(node, subject.names[i], subject.values[i], subject.noted[i]):
			noted.erase(subject.names[i])
	subject.allowance.fill(Subject.NOTED_CHANGES)
	subject.is_active = false
	if subject.names:
		(_active if _frame > 0 else _quiet).append(subject)


## The parts of the engine's own widgets are left out.
static func _is_internal(node: Node) -> bool:
	var parent := node.get_parent()
	var count := parent.get_child_count()
	if count == parent.get_child_count(true):
		return false
	return count == 0 or node.get_index(true) < parent.get_child(0).get_index(true) or node.get_index(true) > parent.get_child(-1).get_index(true)


func _is_ignored(property: String, key: String) -> bool:
	for pattern: String in _ignored:
		if (key + ":" + property).match(pattern):
			return true
	return false
