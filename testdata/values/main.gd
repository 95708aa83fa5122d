extends Node2D

signal rang

enum Mood { CALM, ANGRY }

const LIMIT := 3

var anything: Variant
var whole := 0
var real := 0.1
var label := ""
var key := &""
var mood := Mood.CALM
var names: Array[String] = []
var points: Array[Vector2] = []
var friends: Array[Node2D] = []
var stock: Dictionary[String, int] = {}
var bytes := PackedByteArray()
var friend: Node2D
var stats := { "max_health": 10, "tags": ["a", "b"], "spawn": Vector2(1, 2) }
var health := 5:
	set(value):
		health = clampi(value, 0, 10)
var constant: int:
	get:
		return 1
	set(_value):
		pass


func add(a: int, b: int = 1) -> int:
	return a + b


func join(words: Array[String]) -> String:
	return "-".join(words)


func name_of(node: Node2D) -> String:
	return node.name


func echo(value: Variant) -> Variant:
	return value


func later(frames: int) -> String:
	for i: int in frames:
		await get_tree().process_frame
	return "done"


func never() -> void:
	await rang


func cycle() -> Array:
	var list := []
	list.append_array([list, list])
	return list


func freed() -> Array:
	var node := Node.new()
	var list := [node]
	node.free()
	return list
