extends RefCounted
## Runs a method or a script in the editor.

const Loader := preload("../../core/loader.gd")
const Change := preload("change.gd")
const Paths := preload("paths.gd")
const Properties := preload("properties.gd")
const Reads := preload("reads.gd")
const Refusal := preload("refusal.gd")
const Stored := preload("stored.gd")
const Syntax := preload("syntax.gd")
const Targets := preload("targets.gd")


## What the call does to the stored properties of its object, and of the resources in that, becomes
## part of [param change].
static func call_method(edit: Dictionary, change: Change, is_check: bool) -> Dictionary:
	var target: Variant = Targets.object(edit.node_path) if _is_allowed("calling a method") else null
	if target and edit.property:
		target = Properties.value_of(target, edit.property)
		if not is_instance_valid(target):
			Refusal.raise("null_on_path", edit.property)
	if Refusal.first:
		return {}
	var arguments := _arguments(target, edit)
	if Refusal.first or is_check:
		return {} if Refusal.first else Reads.identify(target)
	var outcome := Reads.identify(target)
	change.alter_all(_with_resources(target, {}).keys(), func() -> void:
		outcome.value = Syntax.write(_kept(target.callv(edit.method, arguments))))
	return outcome


static func run_script(args: Dictionary) -> Variant:
	if not _is_allowed("running a script"):
		return null
	var script := GDScript.new()
	var source: String = args.source.trim_prefix("\ufeff")
	var is_marked := RegEx.create_from_string(r"(?m)^@tool\b").search(source) != null
	script.source_code = source if is_marked else "@tool " + source
	var compiled := []
	var errors := Refusal.errors_of(func() -> void: compiled.append(Loader.leniently(script.reload)))
	if compiled[0] != OK:
		return Refusal.raise("bad_script", errors[0] if errors else error_string(compiled[0]))
	var runs := script.get_script_method_list().filter(func(method: Dictionary) -> bool: return method.name in ["run", "_run"])
	if runs.is_empty() or runs[0].args.size() > 1 or not ClassDB.is_parent_class(script.get_instance_base_type(), &"RefCounted"):
		return Refusal.raise("no_run")
	var before := Reads.stamp(".")
	if args.check:
		return before
	var scene := EditorInterface.get_edited_scene_root()
	var returned := []
	var work := func() -> void:
		var runner: RefCounted = script.new()
		returned.append(await runner.callv(runs[0].name, [scene].slice(0, runs[0].args.size())))
	Refusal.unless_clean(work, "script_failed")
	while returned.is_empty() and not Refusal.first:
		await (Engine.get_main_loop() as SceneTree).process_frame
	var after := Reads.stamp(".")
	if after.path == before.path and after.revision != before.revision:
		EditorInterface.mark_scene_as_unsaved()
	return null if Refusal.first else after.merged({ "outcomes": [{ "value": Syntax.write(_kept(returned[0])) }] })


## A script that is not a tool has no methods in the editor, but for a connection it will.
static func methods_of(object: Object) -> Array:
	var script: Script = object.get_script()
	return (script.get_script_method_list() if script else []) + object.get_method_list()


static func name_of(member: Dictionary) -> String:
	return member.name


static func signature(method: Dictionary) -> String:
	return Loader.module("ops/code")._signature(method)


static func _arguments(target: Object, edit: Dictionary) -> Array:
	var methods := methods_of(target)
	var named := methods.filter(func(each: Dictionary) -> bool: return each.name == edit.method)
	var script: Script = target.get_script()
	if named.is_empty():
		Refusal.raise("no_method", edit.method, methods.map(name_of), { "class": target.get_class() })
	elif script and not script.is_tool() and not ClassDB.class_has_method(target.get_class(), edit.method):
		Refusal.raise("not_a_tool", script.resource_path)
	elif edit.method in ["free", "queue_free"]:
		Refusal.raise("reserved_method", edit.method)
	if Refusal.first:
		return []
	var declared: Array = named[0].args
	var too_many: bool = edit.args.size() > declared.size() and not named[0].flags & METHOD_FLAG_VARARG
	if too_many or edit.args.size() < declared.size() - named[0].default_args.size():
		Refusal.raise("wrong_count", signature(named[0]))
		return []
	var arguments := []
	for i: int in edit.args.size():
		arguments += Syntax.read(edit.args[i], declared[i] if i < declared.size() else { "name": "argument %d" % (i + 1), "type": TYPE_NIL }, null, target)
	return arguments


static func _with_resources(value: Variant, found: Dictionary) -> Dictionary:
	if value is Array or value is Dictionary:
		for item: Variant in value.values() if value is Dictionary else value:
			_with_resources(item, found)
	elif is_instance_valid(value) and not found.has(value) and (found.is_empty() or _is_plain_resource(value)):
		found[value] = true
		_with_resources(Stored.of(value), found)
	return found


static func _is_plain_resource(object: Object) -> bool:
	return object is Resource and not (object is Script or object is PackedScene) and not FileAccess.file_exists(Paths.file_of(object) + ".import")


## Keeps a new resource alive for its handle.
static func _kept(value: Variant) -> Variant:
	if is_instance_valid(value) and value is RefCounted:
		Loader.module("core/values")._keep(value)
	return value


static func _is_allowed(what: String) -> bool:
	if not Loader.config.unsafe:
		Refusal.raise("forbidden", what)
	return Loader.config.unsafe
