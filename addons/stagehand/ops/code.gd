extends RefCounted
## Operations that run the game's code: a method call or an expression.
##
## Either may be a coroutine. It then reports "running", and Go waits on [method outcome].
## Go finds the reason for a failure among the errors that come with the reply.

const Loader := preload("../core/loader.gd")
const Client := preload("../core/client.gd")
const Coercion := preload("../core/coercion.gd")
const Values := preload("../core/values.gd")
const Query := preload("../tree/query.gd")

const MAX_COMPILED := 512
const MEMBERS := {
	TYPE_VECTOR2: "xy", TYPE_VECTOR2I: "xy", TYPE_VECTOR3: "xyz", TYPE_VECTOR3I: "xyz", TYPE_VECTOR4: "xyzw",
	TYPE_VECTOR4I: "xyzw", TYPE_QUATERNION: "xyzw", TYPE_COLOR: "rgba",
}

static var _compiled := {}


static func call_method(args: Dictionary) -> Dictionary:
	if not Loader.config.unsafe:
		return { "code": "forbidden", "detail": "calling a method" }
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	var target: Object = found.target
	var methods := target.get_method_list()
	var named := methods.filter(func(m: Dictionary) -> bool: return m.name == args.name)
	if named.is_empty():
		return { "code": "no_method", "detail": args.name, "names": methods.map(func(m: Dictionary) -> String: return m.name) }
	var scripted: Array = target.get_script().get_script_method_list() if target.get_script() else []
	var method: Dictionary = (scripted.filter(func(m: Dictionary) -> bool: return m.name == args.name) + named)[0]
	var given: Variant = Values.unpack(args.values)
	if Values.problem:
		return { "code": Values.problem }
	var declared: Array = method.args
	var too_many: bool = given.size() > declared.size() and not method.flags & METHOD_FLAG_VARARG
	if too_many or given.size() < declared.size() - method.default_args.size():
		return { "code": "wrong_count", "detail": _signature(method) }
	for i: int in mini(given.size(), declared.size()):
		var converted := Coercion.convert_to(_assembled(given[i], declared[i].type), declared[i])
		if converted.is_empty():
			return { "code": "wrong_argument", "detail": _signature(method), "count": i }
		given[i] = converted[0]
	if args.name == "get_playback_position":
		return Values.result(Loader.module("shims/audio").get_playback_position(target))
	if args.name == "is_on_screen" and given.is_empty():
		return Values.result(Loader.module("shims/screen").is_on_screen(target))
	if method["return"].type == TYPE_SIGNAL:
		return Values.result(target.callv(args.name, given))
	return _start(_invoke.bind(target, args.name, given))


static func evaluate(args: Dictionary) -> Dictionary:
	if not Loader.config.unsafe:
		return { "code": "forbidden", "detail": "evaluating an expression" }
	var found := Query.one(args.query)
	if found.code != "ok":
		return found
	var pieces: Array = args.pieces
	var source := ""
	for i: int in pieces.size():
		source += args.subject + "." + pieces[i] if i % 2 == 1 and pieces[i] in found.target else pieces[i]
	if not _compiled.has(source):
		var head := "static func run(%s: Variant) -> Array:\n\t" % args.subject
		var script := _compile(head + "return [%s(%s\n)]" % ["await " if args.is_call else "", source])
		if script == null and args.is_call:
			# A call that is known to return nothing cannot be used as a value.
			script = _compile(head + source + "\n\treturn [null]")
		if script == null:
			return { "code": "bad_expression", "names": _member_names(found.target) }
		if _compiled.size() >= MAX_COMPILED:
			_compiled.clear()
		_compiled[source] = script
	return _start(Callable(_compiled[source], &"run").bind(found.target))


## Evaluates a condition, which must have its answer on this frame.
static func test(args: Dictionary) -> Dictionary:
	var result := evaluate(args)
	return { "code": "awaits" } if result.code == "running" else result


## Reports on the client's latest call or expression.
static func outcome(_args: Dictionary) -> Dictionary:
	var run: Dictionary = Client.memory.get("run", {})
	if not run.has("returned"):
		return { "code": "running" }
	var returned: Array = run.returned
	run.clear()
	if returned.is_empty():
		return { "code": "expression_failed" }
	Values.keep_if_alone(returned)
	return Values.result(returned[0])


## Makes a vector or a colour of an array or a dictionary that has exactly its members.
static func _assembled(given: Variant, type: int) -> Variant:
	var members: String = MEMBERS.get(type, "")
	if not (given is Array or given is Dictionary) or members.is_empty() or given.size() != members.length():
		return given
	var whole: Variant = type_convert(null, type)
	for i: int in members.length():
		var number := Coercion.convert_to(given[i] if given is Array else given.get(members[i]), { "type": typeof(whole[members[i]]) })
		if number.is_empty():
			return given
		whole[members[i]] = number[0]
	return whole


static func _start(code: Callable) -> Dictionary:
	Client.memory.run = {}
	_finish(code, Client.memory.run)
	return outcome({})


static func _finish(code: Callable, run: Dictionary) -> void:
	var returned: Variant = await code.call()
	run.returned = returned if returned is Array else []


static func _invoke(target: Object, method: String, arguments: Array) -> Array:
	return [await target.callv(method, arguments)]


static func _compile(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	return script if Loader.leniently(script.reload) == OK else null


static func _member_names(target: Object) -> Array:
	var members := target.get_property_list() + target.get_method_list()
	return members.map(func(m: Dictionary) -> String: return m.name) + Query.root.get_children().map(
			func(autoload: Node) -> String: return autoload.name)


static func _signature(method: Dictionary) -> String:
	var parameters: PackedStringArray = []
	for i: int in method.args.size():
		var parameter: Dictionary = method.args[i]
		var type := "" if parameter.type == TYPE_NIL else ": " + Coercion.name_of(parameter)
		var optional: bool = i >= method.args.size() - method.default_args.size()
		parameters.append(parameter.name + type + (" = ..." if optional else ""))
	return "%s(%s)" % [method.name, ", ".join(parameters)]
