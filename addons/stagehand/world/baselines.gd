extends RefCounted
## Keeps the latest few states that later ones are compared with, such as snapshots.
##
## A client compares with its own, whatever other clients keep under the same key. One that
## never kept any there gets the latest, since each command of the CLI is a new client.

const Client := preload("../core/client.gd")

var _most: int
var _latest := {}


func _init(most: int) -> void:
	_most = most


func keep(key: Variant, baseline: Variant) -> void:
	_own().used[key] = true
	for kept: Dictionary in [_own().kept, _latest]:
		if not kept.erase(key) and kept.size() >= _most:
			kept.erase(kept.keys()[0])
		kept[key] = baseline


## Returns null if there is none, or if the client's own had to make room.
func find(key: Variant) -> Variant:
	return _own().kept.get(key) if _own().used.has(key) else _latest.get(key)


func erase(key: Variant) -> void:
	for kept: Dictionary in [_own().used, _own().kept, _latest]:
		kept.erase(key)


## Lists the keys that [method find] knows.
func keys() -> Array:
	return _own().kept.merged(_latest).keys().filter(func(key: Variant) -> bool: return find(key) != null)


func _own() -> Dictionary:
	return Client.memory.get_or_add(get_instance_id(), { "kept": {}, "used": {} })
