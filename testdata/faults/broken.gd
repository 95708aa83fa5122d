extends Node

func f() -> void:
	var = 1
