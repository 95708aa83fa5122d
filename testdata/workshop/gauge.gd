@tool
class_name Gauge
extends Node2D

@export var level := 0:
	set(value):
		if value < 0:
			push_error("the level is negative")
		level = value


func fill(amount: int) -> int:
	level += amount
	return level
