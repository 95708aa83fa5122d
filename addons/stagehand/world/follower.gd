extends RefCounted
## Follows one property of the nodes that match a query, and tells a watch of each change.

const Values := preload("../core/values.gd")
const State := preload("state.gd")

const MAX_NODES := 1000
## A value that takes more bytes than this is reported in brief.
const MAX_REPORTED := 4096

## Why what has been heard is not to be trusted, if it is not. Until a node matches, nothing is.
var problem := { "code": "not_found" }
var _args: Dictionary
var _hear: Callable
## What each node last gave, by its id.
var _last := {}


func _init(args: Dictionary, hear: Callable) -> void:
	_args = args
	_hear = hear
	poll(true)


func poll(is_first: bool = false) -> void:
	if problem and problem.code != "not_found":
		return
	var nodes := State.select(_args.query)
	if nodes.size() > MAX_NODES:
		problem = { "code": "too_many_nodes", "detail": str(nodes.size()) }
		return
	if problem:
		var checked := State.check(nodes, [_args.name])
		problem = checked if checked.code != "ok" else {} if nodes else problem
	var now := {}
	for node: Node in nodes:
		var id := node.get_instance_id()
		var found := State.property(node, _args.name)
		if _args.comparison:
			now[id] = not found.is_empty() and _holds(found[0])
			if now[id] != _last.get(id, false):
				_hear.call(now[id], node, State.brief(found[0]) if found else null)
		elif found:
			var encoded := var_to_bytes(Values.result(found[0]))
			now[id] = encoded
			if not is_first and encoded != _last.get(id, PackedByteArray()):
				_hear.call(found[0] if encoded.size() <= MAX_REPORTED else State.brief(found[0]), node)
	_last = now


## Go's internal/conditions judges a clip by the same rules.
func _holds(value: Variant) -> bool:
	var wanted: Variant = _args.wanted
	var comparison: String = _args.comparison
	if typeof(value) in [TYPE_STRING_NAME, TYPE_NODE_PATH, TYPE_OBJECT]:
		value = State.brief(value) if typeof(value) == TYPE_OBJECT else str(value)
	if value == null or wanted == null:
		return comparison == ("==" if value == null and wanted == null else "!=")
	if (value is int or value is float) and (wanted is int or wanted is float):
		if is_nan(value):
			return comparison == "!="
		# Two ints compare exactly. The engine holds many fractions as float32.
		var is_equal: bool = value == wanted or value is float and value != floorf(value) and value == PackedFloat32Array([wanted])[0]
		var order := "=" if is_equal else "<" if value < wanted else ">"
		return order != "=" if comparison == "!=" else order in comparison
	if typeof(value) != typeof(wanted):
		problem = { "code": "wrong_type", "detail": type_string(typeof(value)) }
		return false
	return value.contains(wanted) if comparison == "contains" else (value == wanted) == (comparison == "==")
