extends Node2D

@export var hero: Node2D
@export var goal: NodePath
@export var speed := 1.0


func _ready() -> void:
	print("level is running")


func _on_timeout(_extra: int = 0) -> void:
	pass
