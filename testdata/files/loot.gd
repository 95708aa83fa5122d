class_name Loot
extends Resource

@export var worth: int
@export var next: Resource
