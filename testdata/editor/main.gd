extends Node


func _ready() -> void:
	if not OS.has_environment("STAGEHAND_ENABLED"):
		print("dormant game")
		get_tree().quit()
	# The editor's children outlive it if it is killed.
	get_tree().create_timer(90.0).timeout.connect(get_tree().quit)
