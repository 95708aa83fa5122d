extends Node2D

@export var target: Node2D
@export var others: Array[Node] = []
@export_group("Numbers")
@export_range(0, 10) var lives := 3
@export var loot: Loot
var rings := 0


func _on_timeout() -> void:
	rings += 1
	$World/Hero.show()
