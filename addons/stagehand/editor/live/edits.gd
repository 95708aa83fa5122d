extends RefCounted
## Makes a batch of edits as one undo step, or none of them.

const Change := preload("change.gd")
const Code := preload("code.gd")
const Nodes := preload("nodes.gd")
const Properties := preload("properties.gd")
const Reads := preload("reads.gd")
const References := preload("references.gd")
const Refusal := preload("refusal.gd")
const Syntax := preload("syntax.gd")
const Targets := preload("targets.gd")


## With "check", it takes the edits back. A call cannot be trusted to allow that, so a check ends there.
static func apply(args: Dictionary) -> Variant:
	var edits: Array = args.edits
	var subject: String = edits[0].node_path if edits.all(func(edit: Dictionary) -> bool:
		return edit.node_path == edits[0].node_path and Targets.is_file(edit.node_path)) else "."
	var before := Reads.stamp(subject)
	if args.revision and args.revision != before.revision:
		Refusal.raise("changed", before.path)
	if Refusal.first:
		return null
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var change := Change.new()
	var outcomes := []
	for edit: Dictionary in edits:
		var outcome := {}
		Refusal.unless_clean(func() -> void: outcome.merge(_make(edit, change, args.check)))
		if Refusal.first:
			Refusal.first.count = outcomes.size() + 1
			break
		outcomes.append(outcome)
		if args.check and edit.op == "call":
			break
	if Refusal.first or args.check:
		change.roll_back()
		Reads.reselect(selected)
		return before.merged({ "outcomes": outcomes.map(func(outcome: Dictionary) -> Dictionary: return outcome.merged({ "handle": "" }, true)) })
	var changed := change.commit("Stagehand: " + (edits[0].op.capitalize() if edits.size() == 1 else "%d Edits" % edits.size()))
	Reads.reselect(selected)
	return Reads.stamp(subject).merged({ "outcomes": outcomes, "changed": changed })


static func _make(edit: Dictionary, change: Change, is_check: bool) -> Dictionary:
	var made: Object
	match edit.op:
		"add_node", "instance_scene":
			made = Nodes.add(edit, change)
		"remove_node":
			return Nodes.remove(edit, change)
		"rename_node":
			made = Nodes.rename(edit, change)
		"move_node":
			made = Nodes.move(edit, change)
		"copy_node":
			made = Nodes.copy(edit, change)
		"set_properties":
			made = Targets.object(edit.node_path)
		"connect_signal", "disconnect_signal":
			made = _connect(edit, change)
		"add_to_group", "remove_from_group":
			made = _group(edit, change)
		"call":
			return Code.call_method(edit, change, is_check)
	if made and edit.script_path and not Refusal.first:
		Properties.fill(made, { "script": "Resource(%s)" % var_to_str(edit.script_path) }, change)
	if made and not Refusal.first:
		Properties.fill(made, edit.properties, change)
	return {} if Refusal.first else Reads.identify(made)


static func _connect(edit: Dictionary, change: Change) -> Node:
	var source := Targets.editable(Targets.node(edit.node_path))
	var target := Targets.editable(Targets.node(edit.target_path))
	if Refusal.first:
		return null
	if not source.has_signal(edit["signal"]):
		return Refusal.raise("no_signal", edit["signal"], source.get_signal_list().map(Code.name_of))
	var emitted := Signal(source, edit["signal"])
	var existing := emitted.get_connections().filter(func(connection: Dictionary) -> bool:
		return connection.flags & CONNECT_PERSIST and connection.callable.get_object() == target and connection.callable.get_method() == edit.method)
	if edit.op == "disconnect_signal":
		if existing.is_empty():
			return Refusal.raise("not_connected", edit["signal"], [edit.method])
		if Reads.is_inherited(existing[0]):
			return Refusal.raise("from_other_scene", "connection")
		References.cut(change, emitted, existing[0].callable, existing[0].flags)
		return source
	var methods := Code.methods_of(target).map(Code.name_of)
	if edit.method not in methods:
		return Refusal.raise("no_method", edit.method, methods, { "class": target.get_class() })
	if existing:
		return Refusal.raise("connected", edit["signal"], [edit.method])
	var bound := []
	for given: Variant in edit.args:
		bound += Syntax.read(given, { "name": "a bound argument", "type": TYPE_NIL }, null, target)
	var to := Callable(target, edit.method).bindv(bound) if bound else Callable(target, edit.method)
	var flags := CONNECT_PERSIST | (CONNECT_DEFERRED if edit.deferred else 0) | (CONNECT_ONE_SHOT if edit.one_shot else 0)
	change.step(func() -> void: emitted.connect(to, flags), func() -> void: emitted.disconnect(to))
	return source


static func _group(edit: Dictionary, change: Change) -> Node:
	var node := Targets.editable(Targets.node(edit.node_path))
	if node == null:
		return null
	var join := node.add_to_group.bind(edit.group, true)
	var leave := node.remove_from_group.bind(edit.group)
	if edit.op == "add_to_group":
		if not node.is_in_group(edit.group):
			change.step(join, leave)
	elif not node.is_in_group(edit.group):
		Refusal.raise("no_group", edit.group, Reads.groups_of(node))
	elif not Reads.saves_group(node, edit.group):
		Refusal.raise("from_other_scene", "group")
	else:
		change.step(leave, join)
	return node
