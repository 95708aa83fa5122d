extends RefCounted
## Operations that check an expression at the end of every frame, and keep the first time it fails.

const Census := preload("../core/census.gd")
const Client := preload("../core/client.gd")
const Clock := preload("../core/clock.gd")
const Query := preload("../tree/query.gd")
const Shown := preload("../tree/shown.gd")
const Code := preload("code.gd")

const MAX_TEXT := 200


class Invariant:
	var args: Dictionary
	## The code is "not_found" until a node has matched, and then "ok" until something is wrong.
	var result := { "code": "not_found" }

	func check() -> void:
		if result.code != "ok" and result.code != "not_found":
			return
		# A call of the client's own may be under way.
		var memory := Client.memory
		Client.memory = {}
		for target: Object in Query.all(args.query):
			if target is Node:
				result = _test(target)
				if result.code != "ok":
					break
		Client.memory = memory

	func _test(node: Node) -> Dictionary:
		var pinned := [{ "kind": "pin", "index": node.get_instance_id(), "key": "" }]
		var tested := Code.test(args.merged({ "query": pinned }, true))
		if tested.code != "ok" or is_same(tested.value, true):
			return tested
		var operands := {}
		for i: int in range(1, args.pieces.size(), 2):
			var name: String = args.pieces[i]
			if name in node and not node.has_method(name):
				operands["%s is %s" % [name, str(node.get(name)).left(MAX_TEXT)]] = true
		return { "code": "broken", "value": tested.value, "count": Clock.frame, "node": Shown.describe(node), "names": operands.keys() }


static func start(args: Dictionary) -> Dictionary:
	var invariant := Invariant.new()
	invariant.args = args
	_own().append(invariant)
	# Every frame is looked at now, so each must end with its layout done.
	Census.has_drawn = true
	Clock.each_frame.append(invariant.check)
	invariant.check()
	return { "code": "ok", "count": _own().size() - 1 }


static func report(args: Dictionary) -> Dictionary:
	var invariant: Invariant = _own()[args.index]
	invariant.check()
	return invariant.result


## Freeing an invariant disconnects it.
static func stop(args: Dictionary) -> Dictionary:
	if args.index < _own().size():
		_own()[args.index] = null
	return { "code": "ok" }


static func _own() -> Array:
	return Client.memory.get_or_add("invariants", [])
